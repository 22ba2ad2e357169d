# shellcheck shell=bash disable=SC2034
# What differs between systems. The other scripts source this.

case "$(uname)" in
  # Git Bash. On Windows, `python3` is often only a link to the Microsoft Store.
  MINGW* | MSYS*) system_python=python venv_bin=.venv/Scripts ;;
  *) system_python=python3 venv_bin=.venv/bin ;;
esac

# One name a line. A renamed package still provides its old name, as libglib2.0-0t64 does on Ubuntu 24.04.
installed_debian_packages() {
  dpkg-query --show --showformat '${db:Status-Status} ${Architecture} ${Package}, ${Provides}\n' |
    sed -nE "s/^installed (all|$(dpkg --print-architecture)) //p" | tr , '\n' | awk '{ print $1 }'
}

# Asks for sudo only if one of the given packages is missing.
install_debian_packages() {
  local installed package missing=() as_root=()
  installed=$(installed_debian_packages)
  for package in "$@"; do
    grep -qxF "$package" <<<"$installed" || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}"
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
