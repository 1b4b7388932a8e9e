# Notes that Deno ran, and where, since its results are read from what the command prints.
case "$1" in test | task) pwd -P >>"$folder/ran" ;; esac
[ "$1" = test ] || exec deno "$@"
begin
[ "$selecting" ] || exec deno "$@"
deno "$@"
finish $?
