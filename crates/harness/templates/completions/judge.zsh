#compdef judge
_judge() {
  local -a found=(${(f)"$(judge completions zsh -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a found || _files
}
if [[ $funcstack[1] == _judge ]]; then _judge; else compdef _judge judge; fi
