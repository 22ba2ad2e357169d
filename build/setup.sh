#!/usr/bin/env bash
# Installs what is missing: Debian packages, then the project into .venv.
# `setup.sh dev` adds what the tests and checks need.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(python3-venv fonts-noto-cjk fonts-noto-core libdbus-1-3 libegl1 libfontconfig1 libgl1
  libglib2.0-0 libgomp1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0
  libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0)
target=.
if [ "${1:-}" = dev ]; then
  packages+=(postgresql)
  target='.[dev]'
fi

if command -v apt-get >/dev/null && ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
fi

[ -x .venv/bin/python ] || python3 -m venv .venv
stamp=".venv/installed-${1:-app}"
if ! cmp -s pyproject.toml "$stamp"; then
  .venv/bin/python -m pip install --quiet --editable "$target"
  cp pyproject.toml "$stamp"
fi
