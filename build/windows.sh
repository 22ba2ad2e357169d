#!/usr/bin/env bash
# `windows.sh` writes a portable zip and an installer to dist/. `windows.sh test` installs and tries them.
# On Debian it works through Wine. On Windows, run it in Git Bash with makensis on the PATH.
set -euo pipefail
cd "$(dirname "$0")/.."
source build/system.sh

work=$PWD/.work/windows
# A copy of the source, so that edits made during a build or before its test change neither.
snapshot=$work/source
python=$work/python/python.exe
on_linux() { [ "$(uname)" = Linux ]; }
announce() { echo "[${SECONDS}s] $*"; }

install_windows_python() {
  cmp -s pyproject.toml "$work/installed" && return
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is needed to fetch Python for Windows. Install it, then run this again." >&2
    exit 1
  fi
  # The licence texts are read from this cache at each build.
  export MAMBA_ROOT_PREFIX=$work/mamba
  local create=(micromamba create --yes --quiet --override-channels --channel conda-forge)
  [ -d "$work/uv" ] || "${create[@]}" --prefix "$work/uv" uv
  if [ ! -f "$python" ]; then
    "${create[@]}" --prefix "$work/python" --platform win-64 python=3.11
    # On Linux, micromamba puts pip in lib/, which Wine would confuse with Lib/.
    if on_linux; then rm -rf "${work:?}/python/lib" "${work:?}/python/bin"; fi
  fi
  # Unlike pip, uv judges dependency markers by the target system.
  PATH=$work/uv/bin:$work/uv/Library/bin:$PATH uv pip install --quiet --exact --only-binary :all: \
    --python "$(host_python)" --python-platform x86_64-pc-windows-msvc --python-version 3.11 --link-mode copy \
    --target "$work/python/Lib/site-packages" --requirements pyproject.toml --extra freeze
  cp pyproject.toml "$work/installed"
}

host_python() { if on_linux; then command -v python3; else echo "$python"; fi; }

start_display() {
  rm -f "$work/display"
  Xvfb -displayfd 3 -screen 0 1366x850x24 -nolisten tcp 3>"$work/display" 2>/dev/null &
  display_process=$!
  trap 'stop_wine; kill "$display_process"' EXIT
  until [ -s "$work/display" ]; do
    kill -0 "$display_process"
    sleep 0.1
  done
  DISPLAY=:$(<"$work/display")
  export DISPLAY
}

# The server belongs to this script's own prefix.
stop_wine() { /usr/lib/wine/wineserver -k 2>/dev/null || true; }

# Python under Wine cannot start with its output sent to a file, hence the pipe.
wine() { env "${wine_user[@]}" timeout 7200 /usr/lib/wine/wine64 "$@" </dev/null 2>&1 | cat; }

# Rust extensions need this part of Windows 10, which Wine 8 lacks. An older call does the same job.
add_bcryptprimitives() {
  printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/bcryptprimitives.def"
  x86_64-w64-mingw32-ld --shared --entry 0 -o "$1/bcryptprimitives.dll" "$work/bcryptprimitives.def"
}

# Arguments: the prefix's folder, then its user's environment.
start_wine() {
  export WINEPREFIX=$1/prefix WINEARCH=win64 WINEDEBUG=-all
  # Wine 8 lacks calls that torch's OpenMP and NumPy make. Microsoft's C runtime supplies NumPy's.
  export KMP_AFFINITY=disabled WINEDLLOVERRIDES='ucrtbase=n,b;winedbg.exe,winemenubuilder.exe,mscoree,mshtml=d'
  # Wine links Documents to the home folder, so it gets one of its own.
  mkdir -p "$1/home/Documents"
  wine_user=("HOME=$1/home" "${@:2}")
  start_display
  if [ ! -f "$1/ready" ]; then
    wine wineboot --init >/dev/null
    wine winecfg -v win10
    # With no window manager, Wine must draw the title bars.
    wine reg add 'HKCU\Software\Wine\X11 Driver' /v Decorated /d N /f >/dev/null
    local system=$WINEPREFIX/drive_c/windows/system32
    cp --remove-destination "$work/python/ucrtbase.dll" "$system"
    [ -f "$system/bcryptprimitives.dll" ] || add_bcryptprimitives "$system"
    touch "$1/ready"
  fi
}

windows_python() { if on_linux; then wine "$python" "$@"; else "$python" "$@"; fi; }

freeze() {
  rm -rf "$snapshot" "$work/frozen"
  mkdir "$snapshot"
  tar --create --exclude __pycache__ main.py build cli core db gui resources | tar --extract --directory "$snapshot"
  # conda keeps Python's DLLs in Library/bin.
  if on_linux; then start_wine "$work/builder" LC_ALL=C.UTF-8 "WINEPATH=Z:$work/python;Z:$work/python/Library/bin"; fi
  PATH=$PATH:$work/python:$work/python/Library/bin windows_python -m PyInstaller --log-level WARN \
    --workpath .work/windows/pyinstaller --distpath .work/windows/frozen .work/windows/source/build/jiancheng.spec
}

build() {
  rm -f dist/Jiancheng-*-windows-*
  announce "Freezing"
  freeze
  announce "Packing"
  "$(host_python)" "$snapshot/build/windows_package.py" "$work/frozen/Jiancheng" "$work/pyinstaller/jiancheng" dist
}

test_build() {
  if ! compgen -G 'dist/Jiancheng-*-windows-setup.exe' >/dev/null; then
    echo "There is no installer in dist/. Run build/windows.sh first." >&2
    exit 1
  fi
  rm -rf "$work/tester" dist/screenshots
  mkdir -p "$work/tester/locales"
  local source_python=$python
  if on_linux; then
    source_python=$venv_bin/python
    [ -x "$source_python" ] || bash build/setup.sh
    announce "Making a Chinese Wine prefix"
    localedef --inputfile zh_CN --charmap UTF-8 "$work/tester/locales/zh_CN.UTF-8"
    start_wine "$work/tester" USER=张三 "LOCPATH=$work/tester/locales" LC_ALL=zh_CN.UTF-8
  fi
  announce "Predicting from source"
  "$source_python" build/windows_inputs.py "$snapshot" "$work/tester/inputs"
  announce "Testing"
  windows_python -u build/windows_check.py dist .work/windows/tester/inputs dist/screenshots
}

main() {
  case "$*" in
    "") local action=build ;;
    test) local action=test_build ;;
    *) echo "Usage: build/windows.sh [test]" >&2 && exit 2 ;;
  esac
  mkdir -p "$work"
  if on_linux; then
    install_debian_packages wine wine64 nsis xvfb locales fonts-wqy-microhei python3 binutils-mingw-w64-x86-64
  fi
  install_windows_python
  "$action"
  announce "Done"
}

main "$@"
