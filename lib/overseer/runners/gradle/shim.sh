# Gives Gradle the init script.
begin
exec gradle --init-script "$folder/init.gradle" "$@"
