# Completion for gprof-multi.  The options come from its --help.
# shellcheck shell=bash

# Print the long options in the help text $1, with "=" where a value must follow.
_gprof_multi_options() {
  grep -E '^ {2,6}-' <<<"$1" | sed -E 's/([^ ]) {2,}.*/\1/' | grep -oEe '--[a-z0-9-]+=?'
}

# Print the keywords that the help text $1 gives for the option $2.
_gprof_multi_keywords() {
  case $2 in
    --format) sed -nE '/^Formats/,/^$/s/^  ([a-z]+) .*/\1/p' <<<"$1" ;;
    --signal) echo HUP USR1 USR2 WINCH RTMIN ;;
    *) sed -nE "s/^ +$2=([a-z]+(\|[a-z]+)+).*/\1/p" <<<"$1" | tr '|' ' ' ;;
  esac
}

# Print the commands that the help text $1 lists.
_gprof_multi_commands() {
  sed -nE '/^Commands/,/^$/s/^  ([a-z]+) .*/\1/p' <<<"$1"
}

# Print the index of the word at which the command of "run" begins, if the
# cursor has reached it.  $1 is the help text.
_gprof_multi_command_index() {
  local i
  for ((i = 2; i <= COMP_CWORD; i++)); do
    case ${COMP_WORDS[i]} in
      --) ((i < COMP_CWORD)) && echo $((i + 1)); return ;;
      -o | =) ((i++)) ;;
      -*) [[ $1 == *" ${COMP_WORDS[i]}="* && ${COMP_WORDS[i + 1]-} != = ]] && ((i++)) ;;
      *) echo $i; return ;;
    esac
  done
}

_gprof_multi() {
  # shellcheck disable=SC2034 # _init_completion sets them all.
  local cur prev words cword split help commands command index choices
  _init_completion -s || return

  help=$("$1" --help 2>/dev/null)
  commands=$(_gprof_multi_commands "$help")
  if ((cword > 1)) && grep -qxFe "${words[1]}" <<<"$commands"; then
    command=${words[1]}
    help=$("$1" "$command" --help 2>/dev/null)
  fi
  if [[ ${command-} == run ]]; then
    index=$(_gprof_multi_command_index "$help")
    if [[ $index ]]; then
      _command_offset "$index"
      return
    fi
  fi

  if [[ $prev == --?* && $help == *" $prev="* ]]; then
    choices=$(_gprof_multi_keywords "$help" "$prev")
  elif [[ $cur == -* ]]; then
    choices=$(_gprof_multi_options "$help")
  elif [[ ${command-} == ctl ]] && ((cword == 2)); then
    choices='on off status'
  elif [[ ${command-} == attach && $prev != -o ]]; then
    _pids
    return
  fi
  if [[ ${choices-} ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur")
    [[ ${COMPREPLY-} != *= ]] || compopt -o nospace
  else
    _filedir
    ((cword > 1)) || mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -W "$commands" -- "$cur")
  fi
} && complete -F _gprof_multi gprof-multi
