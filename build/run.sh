#!/usr/bin/env bash
# Installs what is missing, then runs Jiancheng with the given arguments.
set -euo pipefail
root="$(cd "$(dirname "$0")/.." && pwd)"
bash "$root/build/setup.sh" >&2
exec "$root/.venv/bin/python" "$root/main.py" "$@"
