#!/usr/bin/env bash
# Installs what is missing, then runs the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
source build/system.sh
bash build/setup.sh dev
exec "$venv_bin/python" -m pytest --numprocesses 2 "$@"
