#!/bin/sh
# Sets up what is missing, then runs Cardkeep with the arguments given.
set -eu
here=$(dirname "$0")
sh "$here/setup.sh" app >&2 </dev/null
exec "$here/../.venv/bin/cardkeep" "$@"
