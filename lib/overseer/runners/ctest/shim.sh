# Asks CTest for a JUnit report. It is given, with one on each line:
#   files  the selected files      names  the selected tests
case " $* " in
  *" -N "* | *" -S "* | *" -D "* | *" --show-only"* | *" --build-and-test "* | *" --version "* | \
    *" --help"* | *" --output-junit"*) exec ctest "$@" ;;
esac
begin

if [ "$selecting" ]; then
  set -f
  IFS=$newline
  ctest "$@" -N -V >"$report.list"
  # CTest knows no source files. A test is a file's if its command names that file, or a program
  # that is named after it.
  for file in $files; do
    stem=${file##*/}
    file=$file stem=${stem%.*} awk '
      /^[0-9]+: Test command: / { command = $0; program = $4; sub(/.*\//, "", program) }
      sub(/^ *Test +#[0-9]+: /, "") && (index(command, ENVIRON["file"]) || program == ENVIRON["stem"]) {
        sub(/ \(Disabled\)$/, "")
        print ENVIRON["file"] "\t" $0
      }' "$report.list"
  done >"$report.names"
  pattern=$({ cut -f 2 "$report.names" && printf '%s\n' "$names"; } |
    sed -e '/^$/d' -e 's/[][\\.*+?^()|$]/\\&/g' | paste -s -d '|' -)
  [ "$pattern" ] || { echo "<testsuite/>" >"$report.xml" && exit 0; }
  set -- -R "^($pattern)\$" "$@"
fi

ctest --output-junit "$report.xml" "$@"
finish $?
