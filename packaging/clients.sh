#!/bin/sh
# Installs the agents that tests/e2e/test_clients.py runs, with the Node.js that they need, into
# build/clients or the folder that CARDKEEP_CLIENTS names. Quick when they are there.
set -eu
cd "$(dirname "$0")/.."
folder=${CARDKEEP_CLIENTS:-build/clients}
packages=$(python3 -c 'from tests.support.clients import PACKAGES; print(PACKAGES)')

if [ "$(cat "$folder/installed" 2>/dev/null)" != "$packages" ]; then
    echo "Installing the agents into $folder. They take 1.6 GB."
    rm -f "$folder/installed"
    # shellcheck disable=SC2086
    npm install --prefix "$folder" --no-audit --no-fund --no-package-lock --ignore-scripts $packages
    # These three put their programs in place. The other scripts would download from elsewhere.
    npm rebuild --prefix "$folder" node @anthropic-ai/claude-code opencode-ai
    echo "$packages" > "$folder/installed"
fi
