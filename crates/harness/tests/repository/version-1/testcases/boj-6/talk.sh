#!/bin/sh
cat "$1"
read -r reply
[ "$reply" = "$(cat "$1")" ]
