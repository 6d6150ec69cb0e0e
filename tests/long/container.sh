#!/usr/bin/env bash
# Builds the Dockerfile with buildah, and checks the image as Docker and compose.yaml would run it. It needs root, and
# neither a container engine nor an image registry: the base is a clean Debian 13 with Debian's Node.
#
#     tests/long/container.sh [FOLDER]
#
# A FOLDER is kept, and its base is used again. BASE names an image to pull and build on instead.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

say() { echo "container: $*" >&2; }
buildah() { command buildah --root "$work/images" --runroot "$work/run" --storage-driver vfs "$@"; }

install_tools() {
  local missing=() tool
  for tool in buildah:buildah mmdebstrap:mmdebstrap redis-server:redis-server ip:iproute2; do
    type -P "${tool%:*}" >/dev/null || missing+=("${tool#*:}")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "installing with apt: ${missing[*]}"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

make_base() {
  if [ ! -e "$work/base.tar" ]; then
    say "making the base"
    mmdebstrap --quiet --variant=minbase --dpkgopt=force-unsafe-io --include=nodejs,npm trixie "$work/draft.tar"
    mv "$work/draft.tar" "$work/base.tar"
  fi
  local base
  base=$(buildah from scratch)
  buildah add --quiet "$base" "$work/base.tar" /
  buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$base"
  # Where npm is reached through a private authority, the build must trust it too.
  if [ -n "${NODE_EXTRA_CA_CERTS:-}" ]; then
    buildah copy --quiet "$base" "$NODE_EXTRA_CA_CERTS" /etc/authorities.pem
    buildah config --env NODE_EXTRA_CA_CERTS=/etc/authorities.pem --env DENO_CERT=/etc/authorities.pem "$base"
  fi
  buildah commit --quiet --rm --format docker "$base" localhost/base >/dev/null
}

[ "$(id -u)" = 0 ] || { say "run this as root" && exit 2; }
install_tools
if [ $# -gt 0 ]; then
  work=$(realpath -m "$1")
  mkdir -p "$work"
  buildah rm --all >/dev/null
  buildah rmi --all --force >/dev/null
else
  work=$(mktemp -d /var/tmp/backlot-container.XXXXXX)
  trap 'rm -rf --one-file-system "$work"' EXIT
fi
[ -n "${BASE:-}" ] || make_base

say "building the image"
# Only Docker's format has a health check.
buildah build --isolation chroot --format docker --build-arg "BASE=${BASE:-localhost/base}" --tag backlot "$ROOT"
buildah inspect --type image backlot >"$work/image.json"
ln -sfn "$(buildah mount "$(buildah from --pull-never backlot)")" "$work/root"

say "checking the image"
cd "$ROOT"
./dev deno install --frozen --quiet
# The checks' mounts and ports are their own, and go with them.
BACKLOT_IMAGE=$work unshare --mount --net ./dev deno test -A --no-check tests/long/container/checks.ts
