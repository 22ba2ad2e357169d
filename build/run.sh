#!/usr/bin/env bash
# Installs what is missing, then runs Jiancheng with the given arguments.
set -euo pipefail
root="$(cd "$(dirname "$0")/.." && pwd)"
source "$root/build/system.sh"
bash "$root/build/setup.sh" >&2
exec "$root/$venv_bin/python" "$root/main.py" "$@"
