# Asks "cargo nextest run" for a JUnit report, in settings that the project's own overrule.
# It is given a filter for the selected tests.
case "$1 $2" in "nextest run" | "nextest r") ;; *) exec cargo-nextest "$@" ;; esac
shift 2
begin
printf "[profile.default]\nfail-fast = false\n[profile.default.junit]\npath = '%s'\n" "$report.xml" \
  >"$report.toml"
if [ "$selecting" ]; then
  export NEXTEST_NO_TESTS=pass
  set -- -E "$filter" "$@"
fi
cargo-nextest nextest run --tool-config-file "countersign:$report.toml" "$@"
finish $?
