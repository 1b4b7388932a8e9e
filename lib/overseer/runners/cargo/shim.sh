# Makes "cargo test" name each test program and each test, and go on after one program fails.
# It is given, with one on each line:
#   targets     the flags that choose the selected targets; "none" if nothing is selected
#   filters     parts of the selected tests' names
#   documented  the selected files that may hold documentation tests
: >"$folder/ran"
for word do
  case "$word" in +* | -*) ;; *) break ;; esac
done
case "$word" in test | t) ;; *) exec cargo "$@" ;; esac
begin
export CARGO_TERM_QUIET=false CARGO_TERM_VERBOSE=false
set -f
IFS=$newline

# The words after "--" are for the test programs.
has_targets='' rest='' count=$#
while [ "$count" -gt 0 ]; do
  word=$1 count=$((count - 1))
  shift
  case "$rest:$word" in
    :-q | :--quiet | :-v | :-vv | :--verbose | :--no-fail-fast) continue ;;
    :--tests | :--all-targets) [ -z "$targets" ] || { documented='' && continue; } ;;
    :--lib | :--doc | :--bin* | :--test | :--test=* | :--example* | :--bench*) has_targets=yes ;;
    :--) rest=-- && continue ;;
    --*:-q | --*:--quiet) continue ;;
    --*) rest=$rest$newline$word && continue ;;
  esac
  set -- "$@" "$word"
done
rest=${rest#--}

# shellcheck disable=SC2086
if [ "$selecting" ]; then
  : >"$folder/selected"
  [ "$targets" != none ] || exit 0
  [ -z "$has_targets" ] || targets='' documented=''
  cargo "$@" --no-fail-fast $targets -- $filters $rest
  code=$?
  for file in $documented; do
    ! grep -qs '```' "$root/$file" || cargo "$@" --doc -- "${file##*/}" || code=$?
  done
  finish "$code"
else
  exec cargo "$@" --no-fail-fast -- $rest
fi
