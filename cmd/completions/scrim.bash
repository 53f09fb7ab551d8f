# shellcheck shell=bash
# Commands and flags are read from --help, so they are never out of date.
_scrim() {
  local word=${COMP_WORDS[COMP_CWORD]} command=("${COMP_WORDS[0]}") pattern='--[a-z][a-z-]*'
  if [[ ${command[0]##*/} == scrim ]] && ((COMP_CWORD == 1)); then
    pattern='^  [a-z]+'
  elif [[ $word != -* ]]; then
    return
  elif [[ ${command[0]##*/} == scrim ]]; then
    command+=("${COMP_WORDS[1]}")
  fi
  local choices
  choices=$("${command[@]}" --help 2>/dev/null | cut -c -36 | grep -oE -e "$pattern")
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _scrim scrim scrim-allocator scrim-controller scrim-sidecar scrim-locality
