#!/bin/sh
# Runs the whole table. Where the system allows it, /etc is a private copy, in which rows can write managed settings.
set -eu
export PARITY=all
[ "$(id -u)" = 0 ] && private='unshare --mount' || private='unshare --mount --map-root-user'
layers=$(mktemp -d)
trap 'rmdir "$layers"' EXIT
mount="mount -t tmpfs tmpfs '$layers' && mkdir '$layers/upper' '$layers/work' &&
  mount -t overlay rejoin-parity -o 'lowerdir=/etc,upperdir=$layers/upper,workdir=$layers/work' /etc"
if $private sh -c "$mount" 2>/dev/null; then
  $private sh -c "$mount"' && exec vitest run e2e/parity "$@"' sh "$@"
else
  echo 'No private /etc can be mounted here, so the rows with managed settings are skipped.' >&2
  vitest run e2e/parity "$@"
fi
