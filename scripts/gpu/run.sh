#!/usr/bin/env bash
# Runs Mesh Lens on a machine with an NVIDIA driver, but no Node and no network.
set -euo pipefail

usage="usage: run.sh test [PATH...] [--grep PATTERN] [--invert] [--bail]
       run.sh sanitize memcheck|racecheck|initcheck [as for test]
       run.sh bench [ARGUMENT...]
       run.sh cli [ARGUMENT...]
Each runs in a folder that holds dist/, test/cases/ and meshes/."

# Unpacked elsewhere, so that this folder stays small enough to copy.
here=$(cd "$(dirname "$0")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/meshlens/gpu
version=$(cat "$here"/*.tar.xz | cksum)
if [ "$(cat "$cache/version" 2>/dev/null)" != "$version" ]; then
  rm -rf "$cache" && mkdir -p "$cache"
  for archive in "$here"/*.tar.xz; do tar -xf "$archive" -C "$cache"; done
  chmod -R u+w "$cache"
  echo "$version" >"$cache/version"
fi
cd "$cache"
export PATH=$cache:$PATH:/usr/local/cuda/bin MESHLENS_MESHES=$cache/meshes
export MESHLENS_REQUIRE_CUDA=${MESHLENS_REQUIRE_CUDA-1}

case ${1-} in
  test) exec node dist/tests.js "${@:2}" ;;
  sanitize)
    exec compute-sanitizer --tool "${2:?$usage}" --error-exitcode 1 --require-cuda-init no --launch-timeout 0 \
      node dist/tests.js --no-timeouts "${@:3}" ;;
  bench) exec node dist/bench.js "${@:2}" ;;
  cli) exec node dist/cli.js "${@:2}" ;;
  *) echo "$usage" >&2 && exit 2 ;;
esac
