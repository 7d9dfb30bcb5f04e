# shellcheck shell=bash
_judge() {
  local word
  COMPREPLY=()
  while read -r word; do COMPREPLY+=("$word"); done < <(judge completions bash -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _judge judge
