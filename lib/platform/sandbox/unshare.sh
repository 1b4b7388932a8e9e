# Builds the sandbox with util-linux alone. It runs as root of new user, mount and network namespaces.
# Arguments: STAGE UID GID FOLDER [KIND SOURCE TARGET]... -- PROGRAM [ARGUMENT]...
set -e
stage=$1 uid=$2 gid=$3 folder=$4
shift 4
users_path=$PATH
PATH=/usr/sbin:/usr/bin:/sbin:/bin:$PATH
root=$stage/root
layers=0

ip link set lo up
mount -n -t tmpfs tmpfs "$stage"
mkdir "$root"
mount -n --rbind / "$root"

make_target() {
  if [ -e "$root$2" ]; then return; fi
  if [ -d "$1" ]; then mkdir -p "$root$2"; else : >"$root$2"; fi
}

while [ "$1" != -- ]; do
  case $1 in
    # SOURCE holds the mount's options. One that cannot be reached cannot be written to either.
    lock) [ ! -e "$root$3" ] || mount -n -o "remount,bind,$2" "$root$3" ;;
    devices)
      # In a sticky folder, the kernel would not let another user than root redirect to /dev/null.
      mount -n -t tmpfs -o mode=755 tmpfs "$root/dev"
      for name in null zero full random urandom tty; do
        : >"$root/dev/$name"
        mount -n --bind "/dev/$name" "$root/dev/$name"
      done
      mkdir "$root/dev/shm" "$root/dev/pts"
      mount -n -t devpts -o newinstance,ptmxmode=0666 devpts "$root/dev/pts"
      ln -s pts/ptmx /proc/self/fd "$root/dev"
      ln -s fd/0 "$root/dev/stdin"
      ln -s fd/1 "$root/dev/stdout"
      ln -s fd/2 "$root/dev/stderr"
      mount -n -t proc proc "$root/proc"
      for name in sys sysrq-trigger; do
        [ ! -e "/proc/$name" ] || mount -n --bind -o ro "$root/proc/$name" "$root/proc/$name"
      done
      ;;
    overlay)
      # Links stand for the paths, since a comma or a colon would break the options.
      layers=$((layers + 1))
      make_target "$2" "$3"
      cd "$stage"
      ln -s "$2" "lower$layers"
      mkdir "upper$layers" "work$layers"
      mount -n -t overlay overlay "$root$3" \
        -o "userxattr,lowerdir=lower$layers,upperdir=upper$layers,workdir=work$layers"
      ;;
    read | share)
      make_target "$2" "$3"
      mount -n --rbind "$2" "$root$3"
      ;;
    empty) mount -n -t tmpfs tmpfs "$root$3" ;;
  esac
  shift 3
done
shift

cd "$root"
pivot_root . .
umount -n -l .
cd "$folder"
# A further user namespace has no power over these mounts, and gives the user's own ids back.
# This shell stays as process 1, which ignores signals that a test would expect to act.
unshare --user --map-user="$uid" --map-group="$gid" env PATH="$users_path" "$@"
exit
