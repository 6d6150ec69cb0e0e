#!/usr/bin/env bash
# run.sh [NAME...]: tests this checkout on other OpenGL drivers, by default on all. `./dev drivers` calls it, with Deno
# on PATH and the drawing tests named in BACKLOT_DRAWING_TESTS.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
# shellcheck source=roots.sh
source tests/long/drivers/roots.sh

STACKS=(mesa25 mesa26 zink radeonsi)
read -ra TESTS <<<"$BACKLOT_DRAWING_TESTS tests/readback/flow_test.ts tests/runtime/drivers_test.ts"
DENO=$(realpath "$(command -v deno)")
DENO_DIR=$(deno info --json | deno eval 'console.log((await new Response(Deno.stdin.readable).json()).denoDir)')

# on ROOT [VARIABLE=VALUE...] COMMAND...: each stack has caches of its own, since the shim is built for its C library.
on() {
  local root=$1
  shift
  in_root "$root" "PATH=$(dirname "$DENO"):/usr/bin:/bin" "HOME=$scratch/$stack" "DENO_DIR=$DENO_DIR" NO_COLOR=1 \
    DENO_NO_UPDATE_CHECK=1 "$@"
}

# expect_device PATTERN ROOT [VARIABLE=VALUE...]: a stack that fell back to another driver would pass and prove nothing.
expect_device() {
  local pattern=$1 device
  shift
  device=$(on "$@" deno run -A --quiet --cached-only tests/long/drivers/device.ts) || return
  echo "drivers: $stack is $device"
  [[ $device =~ $pattern ]] || { echo "drivers: that does not match \"$pattern\"" >&2 && return 1; }
}

drawing_tests() { on "$@" deno test -A --no-check --cached-only --parallel "${TESTS[@]}"; }

# llvmpipe runs them with its shortcuts, and as a GPU would.
check_llvmpipe() {
  local root=$1 version=$2 status=0
  expect_device "^llvmpipe.* Mesa $version" "$root" || return
  drawing_tests "$root" || status=1
  drawing_tests "$root" BACKLOT_SOFTWARE_SHORTCUTS=off || status=1
  return $status
}

check_mesa25() { check_llvmpipe stable '25\.'; }

# Backports move on, and a later Mesa is as welcome.
check_mesa26() { check_llvmpipe backports '(2[6-9]|[3-9][0-9])\.'; }

# Zink on lavapipe queues its work as a GPU's driver does, and draws real pictures.
check_zink() {
  # With its tracking of render passes, Zink 26.1 encodes layered glass to sRGB twice.
  local settings=(GALLIUM_DRIVER=zink LIBGL_ALWAYS_SOFTWARE=1 ZINK_DEBUG=norp BACKLOT_SOFTWARE_SHORTCUTS=off)
  expect_device '^zink' backports "${settings[@]}" && drawing_tests backports "${settings[@]}"
}

# AMD's real driver on a stub of the kernel's. It checks each call and compiles each shader, but draws nothing.
check_radeonsi() {
  local log=$scratch/gl.log programs=$scratch/programs status=0
  local stub=/usr/lib/$(uname -m)-linux-gnu/libamdgpu_noop_drm_shim.so
  local settings=("LD_PRELOAD=$stub" AMDGPU_GPU_ID=navi21 BACKLOT_SELF_TEST=off)
  local run=(deno run -A --quiet --cached-only)
  expect_device radeonsi stable "${settings[@]}" || return
  mkdir -p "$programs"
  on stable "${settings[@]}" "BACKLOT_GL_LOG=$log" "MESA_SHADER_CAPTURE_PATH=$programs" \
    "${run[@]}" tests/long/drivers/jobs.ts || status=1
  on stable "${run[@]}" tests/long/drivers/gl_log.ts "$log" || status=1
  on stable "${run[@]}" tests/long/drivers/glslang.ts "$programs" || status=1
  return $status
}

[ $# -gt 0 ] || set -- "${STACKS[@]}"
for stack in "$@"; do
  [[ " ${STACKS[*]} " != *" $stack "* ]] || continue
  echo "drivers: there is no stack \"$stack\". Choose from ${STACKS[*]}." >&2
  exit 2
done

need_root stable
[[ " $* " != *" mesa26 "* && " $* " != *" zink "* ]] || need_root backports
# Nothing is fetched inside a root.
deno install --frozen --quiet
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
SHARED_FOLDERS=("$scratch" "$PWD" "$DENO_DIR" "$(dirname "$DENO")")

results=()
for stack in "$@"; do
  mkdir -p "$scratch/$stack"
  if "check_$stack"; then results+=("$stack: passed"); else results+=("$stack: FAILED"); fi
done
printf 'drivers: %s\n' "${results[@]}"
[[ ${results[*]} != *FAILED* ]]
