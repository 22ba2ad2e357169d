#!/usr/bin/env bash
# Installs what is missing: Debian packages, then the project into .venv.
# `setup.sh dev` adds what the tests and checks need.
set -euo pipefail
cd "$(dirname "$0")/.."
source build/system.sh

packages=(python3-venv fonts-noto-cjk fonts-noto-core libdbus-1-3 libegl1 libfontconfig1 libgl1
  libglib2.0-0 libgomp1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0
  libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0)
target=.
if [ "${1:-}" = dev ]; then
  packages+=(postgresql)
  target='.[dev]'
fi

if command -v apt-get >/dev/null; then install_debian_packages "${packages[@]}"; fi

[ -x "$venv_bin/python" ] || "$system_python" -m venv .venv
stamp=".venv/installed-${1:-app}"
if ! cmp -s pyproject.toml "$stamp"; then
  "$venv_bin/python" -m pip install --quiet --editable "$target"
  cp pyproject.toml "$stamp"
fi
