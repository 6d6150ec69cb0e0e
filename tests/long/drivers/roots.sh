# Makes and enters Debian 13 roots, which hold drivers that the machine's own system does not. Sourced by run.sh.
# shellcheck shell=bash

ROOTS=${BACKLOT_DRIVER_ROOTS:-/var/tmp/backlot-drivers}
MESA_PACKAGES=libegl-mesa0,libgl1-mesa-dri,mesa-vulkan-drivers
OTHER_PACKAGES=libegl1,libopengl0,mesa-drm-shim,glslang-tools,ffmpeg,gcc,libc6-dev,python3-numpy,python3-opencv

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Debian 13 as it is released.
make_stable() {
  as_root mmdebstrap --quiet --variant=apt --dpkgopt=force-unsafe-io \
    --include="debian-archive-keyring,$MESA_PACKAGES,$OTHER_PACKAGES" trixie "$1"
}

# The same, with the Mesa of its backports. Hard links are safe, since dpkg replaces a file and never writes into it.
make_backports() {
  local draft=$1 mirror
  need_root stable
  as_root mkdir "$draft"
  as_root cp -al "$ROOTS/stable/usr" "$draft"
  as_root find "$ROOTS/stable" -mindepth 1 -maxdepth 1 ! -name usr -exec cp -a -t "$draft" {} +
  mirror=$(awk '$3 == "trixie" { print $2; exit }' "$draft/etc/apt/sources.list")
  echo "deb $mirror trixie-backports main" | as_root tee "$draft/etc/apt/sources.list.d/backports.list" >/dev/null
  as_root chroot "$draft" apt-get update -qq
  # shellcheck disable=SC2086
  as_root chroot "$draft" apt-get install -y -qq -o Dpkg::Use-Pty=0 -t trixie-backports ${MESA_PACKAGES//,/ } >/dev/null
}

# A root gets its name only once it is whole, so one that was interrupted is made again.
need_root() {
  local name=$1 draft=$ROOTS/$1.draft
  [ ! -d "$ROOTS/$name" ] || return 0
  echo "drivers: making $ROOTS/$name, which takes a few minutes once" >&2
  as_root mkdir -p "$ROOTS"
  as_root rm -rf --one-file-system "$draft"
  "make_$name" "$draft"
  as_root mv "$draft" "$ROOTS/$name"
}

# in_root NAME [VARIABLE=VALUE...] COMMAND...: runs it as this user, here, with no other variable set.
# The folders in SHARED_FOLDERS keep their paths. The mounts are in a namespace that ends with the command.
# The machine's own GPUs are hidden, or Mesa would take one.
in_root() {
  local root=$ROOTS/$1
  shift
  # shellcheck disable=SC2016
  as_root unshare --mount --propagation private bash -ec '
    root=$1 user=$2 folders=$3
    shift 3
    while read -r folder; do
      mkdir -p "$root$folder"
      mount --rbind "$folder" "$root$folder"
    done <<<"$folders"
    [ ! -d /dev/dri ] || mount -t tmpfs none "$root/dev/dri"
    exec chroot --userspec="$user" "$root" "$@"' \
    in_root "$root" "$(id -u):$(id -g)" "$(printf '%s\n' /dev /proc /sys "${SHARED_FOLDERS[@]}")" \
    env -i -C "$PWD" "$@"
}
