#!/bin/sh
# Arm's Node under qemu. The kernel cannot start that by itself, so Node is told that this script is its program.
# The Cortex-A72 lacks pointer authentication, which is slow to emulate.
export ARM_NODE="$0"
exec qemu-aarch64 -cpu cortex-a72 "$QEMU_LD_PREFIX/usr/bin/node" --require "${0%.sh}.cjs" "$@"
