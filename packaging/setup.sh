#!/bin/sh
# Sets up a checkout: Debian's packages, then Cardkeep in .venv. Quick when nothing is missing.
# Usage: sh packaging/setup.sh app|tests
set -eu
cd "$(dirname "$0")/.."
purpose=$1

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "Cardkeep needs Python 3.11 or newer, as python3." >&2
    exit 1
fi

extras=""
if [ "$purpose" = tests ]; then
    sh packaging/linux/prepare.sh fonts-noto-cjk git git-crypt git-lfs \
        xvfb xauth openbox trayer xdotool
    extras="[dev]"
else
    sh packaging/linux/prepare.sh fonts-noto-cjk
fi

# A copy of pyproject.toml marks a finished installation, so that a changed one is noticed.
if ! cmp -s pyproject.toml ".venv/installed-$purpose"; then
    echo "Installing Cardkeep's Python packages into .venv."
    [ -x .venv/bin/pip ] || python3 -m venv .venv
    .venv/bin/python -m pip install --quiet --editable ".$extras"
    # Wheels only: a platform that lacks one should start without the extra, not compile it.
    if [ "$purpose" = app ] && ! .venv/bin/python -m pip install --quiet --only-binary :all: \
        --editable ".[semantic]"; then
        echo "Search by meaning could not be installed here. Cardkeep will search by words." >&2
    fi
    cp pyproject.toml ".venv/installed-$purpose"
fi
