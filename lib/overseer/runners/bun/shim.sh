# Asks "bun test" for a JUnit report, and keeps its stderr, which alone says why a test failed.
# It is given the selected test files, by their full paths, with one on each line.
if [ "$1" != test ]; then
  # A script of "bun run" may start "bun test". A version manager may start this shim again.
  real=$(command -v bun)
  [ "$COUNTERSIGN_BUN" = "$*" ] || PATH=$path_with_shim
  COUNTERSIGN_BUN=$* exec "$real" "$@"
fi
case " $* " in *" --reporter"* | *" --help "*) exec bun "$@" ;; esac
shift
begin
here=$(pwd -P)
echo "$here" >"$report.cwd"

if [ "$selecting" ]; then
  # The selected files take the place of the command's own filters, which they must still fit.
  set -f
  IFS=$newline
  filters='' previous='' found=''
  for word do
    shift
    case "$previous:$word" in
      *:-*) set -- "$@" "$word" ;;
      :* | [!-]*:* | -*=*:* | --coverage:*) filters=$filters$newline${word#./} ;;
      *) set -- "$@" "$word" ;;
    esac
    previous=$word
  done
  for file in $files; do
    for filter in ${filters:-.}; do
      case "$file" in "$here"/*"$filter"*) set -- "./${file#"$here"/}" "$@" && found=yes && break ;; esac
    done
  done
  [ "$found" ] || { echo "Ran 0 tests" >"$report.log" && exit 0; }
fi

{
  {
    bun test --reporter=junit --reporter-outfile="$report.xml" "$@" 2>&1 >&3
    echo $? >"$report.code"
  } | tee "$report.log" >&2
} 3>&1
finish "$(cat "$report.code")"
