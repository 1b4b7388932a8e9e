# The start of each script that stands in for a program on the PATH. It is given:
#   program    the program's name          folder     the runner's scratch folder
#   root       the top of the checkout     run        the scratch folder of the whole run
#   selecting  "yes" with a selection      and the runner's own values

# Without its own folder on the PATH, it finds the real program.
path_with_shim=$PATH
while :; do
  case "$PATH" in
    *"$folder/bin:"*) PATH=${PATH%%"$folder/bin:"*}${PATH#*"$folder/bin:"} ;;
    *) break ;;
  esac
done
[ "$COUNTERSIGN_COLLECTING" != "$run" ] || exec "$program" "$@"

newline='
'

# Call it before the tests run. A runner that a test starts is then left alone.
begin() {
  export COUNTERSIGN_COLLECTING="$run"
  report="$folder/$(date +%s)-$$"
}

# Ends with the runner's exit code, or with 0 if only some tests ran in a sandbox.
finish() {
  [ -z "$selecting" ] || [ ! -e "$run/confined" ] || exit 0
  exit "$1"
}
