#!/bin/sh
# Sets up a checkout: Debian's packages, then Cardkeep in .venv. Quick when nothing is missing.
# Usage: sh packaging/setup.sh app|tests [EXTRA_DEBIAN_PACKAGE ...]
set -eu
cd "$(dirname "$0")/.."
purpose=$1
shift

packages="libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libgssapi-krb5-2 libx11-xcb1
    libxkbcommon0 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1
    libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-xfixes0
    libxcb-xkb1 libwayland-client0 libwayland-cursor0 libwayland-egl1 fonts-noto-cjk $*"
extras=""
if [ "$purpose" = tests ]; then
    packages="$packages xvfb xauth openbox trayer xdotool"
    extras="[dev]"
fi

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "Cardkeep needs Python 3.11 or newer, as python3." >&2
    exit 1
fi
python3 -c 'import ensurepip' 2>/dev/null || packages="$packages python3-venv"

installed() {
    # Debian 13 renamed some libraries with the suffix t64.
    dpkg-query -W -f '${db:Status-Status}\n' "$1" "$1t64" 2>/dev/null | grep -qx installed
}

if command -v dpkg-query >/dev/null; then
    missing=""
    for package in $packages; do
        installed "$package" || missing="$missing $package"
    done
    if [ -n "$missing" ]; then
        install="apt-get update -q && DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends$missing"
        if [ "$(id -u)" = 0 ]; then
            sh -c "$install"
        elif ! { command -v sudo >/dev/null && sudo sh -c "$install"; }; then
            echo "These Debian packages are missing. Install them as root, then run this again:" >&2
            echo "  apt-get install$missing" >&2
            exit 1
        fi
    fi
fi

# A copy of pyproject.toml marks a finished installation, so that a changed one is noticed.
if ! cmp -s pyproject.toml ".venv/installed-$purpose"; then
    [ -x .venv/bin/pip ] || python3 -m venv .venv
    .venv/bin/python -m pip install --quiet --editable ".$extras"
    cp pyproject.toml ".venv/installed-$purpose"
fi
