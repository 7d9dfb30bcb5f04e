#!/bin/sh
case $1 in
  generate) echo $(($2 % $3)) ;;
  solve) cat ;;
  *) exit 64 ;;
esac
