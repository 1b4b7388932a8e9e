# Notes that Deno ran, since its results are read from what the command prints.
case "$1" in test | task) : >"$folder/ran" ;; esac
[ "$1" = test ] || exec deno "$@"
begin
[ "$selecting" ] || exec deno "$@"
deno "$@"
finish $?
