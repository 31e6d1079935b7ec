#!/bin/sh
# Installs Qt's libraries and the named Debian packages, where they are missing.
# Usage: sh packaging/linux/prepare.sh [PACKAGE ...]
set -eu
command -v dpkg-query >/dev/null || exit 0

packages="$(cat "$(dirname "$0")/libraries.txt") ca-certificates $*"
python3 -c 'import ensurepip' 2>/dev/null || packages="$packages python3-venv"

missing=""
for package in $packages; do
    # Debian 13 renamed some libraries with the suffix t64.
    dpkg-query -W -f '${db:Status-Status}\n' "$package" "${package}t64" 2>/dev/null |
        grep -qx installed || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

install="apt-get update -q && DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends$missing"
if [ "$(id -u)" = 0 ]; then
    sh -c "$install"
elif ! { command -v sudo >/dev/null && sudo sh -c "$install"; }; then
    echo "Some Debian packages are missing. Run this line as root, then try again:" >&2
    echo "  $install" >&2
    exit 1
fi
