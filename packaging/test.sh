#!/bin/sh
# Sets up what is missing, then runs the tests. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."
sh packaging/setup.sh tests
exec .venv/bin/python -m pytest --numprocesses 2 "$@"
