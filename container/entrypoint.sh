#!/bin/sh
# The image's entry point: prepares the container's /tmp, and becomes `backlot`, or `deno` for a script.
set -eu

# Mesa ignores a cache that it cannot write to, so the one that the build warmed is copied. Without it, jobs are only
# slower to start.
if mkdir -p "$XDG_CACHE_HOME" 2>/dev/null && [ -w "$XDG_CACHE_HOME" ]; then
  cp --recursive --no-dereference --update=none /var/cache/backlot/. "$XDG_CACHE_HOME" ||
    echo "backlot: the warmed caches could not all be copied to $XDG_CACHE_HOME" >&2
else
  export XDG_CACHE_HOME=/var/cache/backlot
fi

# Tells health.sh where the service listens.
note_address() {
  host=127.0.0.1 port=8740 previous=
  for word in "$@"; do
    case $previous in
      --host) host=$word ;;
      --port) port=$word ;;
    esac
    case $word in
      --host=*) host=${word#*=} ;;
      --port=*) port=${word#*=} ;;
    esac
    previous=$word
  done
  echo "$host $port" >/tmp/backlot-address
}

if [ "${1:-}" = serve ]; then
  if [ ! -w /tmp ]; then
    echo "backlot: the service needs to write to /tmp. With --read-only, add --tmpfs /tmp." >&2
    exit 1
  fi
  note_address "$@"
fi
[ "${1:-}" = deno ] || set -- backlot "$@"
exec "$@"
