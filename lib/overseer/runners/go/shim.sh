# Adds -v to "go test", keeps that output, and takes the added lines out again. GOFLAGS could not
# do this: it would replace what "go env -w" has stored. It is given, with one on each line:
#   files     the selected test files      packages  the packages of the selected tests
#   names     their test functions, or ".*" for all
[ "$1" = test ] || exec go "$@"
shift
verbose=-v
case " $* $GOFLAGS " in
  *" -C"* | *" -c "* | *" -list"*) exec go test "$@" ;;
  *" -v "* | *" -v="* | *" -json "* | *" -test.v"*) verbose='' ;;
esac
begin

# Prints a file's test functions. The methods of a suite may be run by any test of the package.
names_in() {
  grep -Eq '^func \(.*\) Test' "$1" && echo '.*' && return
  sed -En 's/^func ((Test|Example|Fuzz)[^ (]*)\(.*/\1/p' "$1" | grep -vx TestMain || echo '.*'
}

# Takes out what -v added. That includes what passing tests log, which would bury a failure.
without_added() {
  [ "$verbose" ] || { cat; return; }
  awk '
    function release(name) { printf "%s", logged[name]; delete logged[name] }
    /^ *=== (RUN|PAUSE|CONT|NAME) / { test = $3; next }
    /^ *--- (PASS|SKIP): / { delete logged[$3]; test = ""; next }
    /^ *--- FAIL: / { print; release($3); test = ""; next }
    /^PASS$/ { next }
    /^    / && test != "" { logged[test] = logged[test] $0 "\n"; next }
    /^(ok|FAIL) *\t/ { for (name in logged) release(name); test = "" }
    { print }
    END { for (name in logged) release(name) }
  '
}

if [ "$selecting" ]; then
  set -f
  IFS=$newline
  for file in $files; do
    package=$(cd "$root/$(dirname "$file")" && go list -e -f '{{.ImportPath}}' .) || continue
    packages=$packages$newline$package
    for name in $(names_in "$root/$file"); do
      names=$names$newline$name
      printf '%s\t%s\t%s\n' "$file" "$package" "$name" >>"$report.names"
    done
  done

  # Each package that is left in "./..." would be linked and started for nothing.
  previous=''
  for word do
    shift
    if [ "$word" != ./... ] || [ "$previous" = -coverpkg ]; then
      set -- "$@" "$word"
    else
      wanted=$(go list -e ./... | grep -Fx -e "${packages:--}")
      # shellcheck disable=SC2086
      set -- "$@" ${wanted:-.}
    fi
    previous=$word
  done
  # Vet would read each package once more, and has no result for a test.
  # shellcheck disable=SC2086
  set -- -vet=off -run "^($(printf '%s|' $names))\$" "$@"
fi

{
  go test $verbose "$@"
  echo $? >"$report.code"
} | tee "$report.log" | without_added
finish "$(cat "$report.code")"
