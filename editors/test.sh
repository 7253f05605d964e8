#!/usr/bin/env bash
# Checks and packages the editor integrations, then drives real Neovim, Emacs and VS Code against the `nextcall`
# on PATH. Run it with the project's virtual environment first on PATH; its arguments go to pytest.
# On Debian it installs what is missing, which needs root for the Debian packages.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=${NEXTCALL_EDITOR_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/nextcall-editor-tests}
debian_packages=(chromium elpa-company elpa-eglot elpa-lsp-mode emacs-nox fonts-dejavu-core git)
conda_packages=(code-server=4.114.0 jdtls=1.57.0 nvim=0.12.2)

fail() {
  echo "editors/test.sh: $1" >&2
  exit 1
}

install_debian_packages() {
  command -v dpkg-query >/dev/null || fail "this script needs Debian, or a system derived from it."
  local package missing=()
  for package in "${debian_packages[@]}"; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || fail "first run: sudo apt-get install --no-install-recommends ${missing[*]}"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

install_conda_packages() {
  local package prefix
  for package in "${conda_packages[@]}"; do
    prefix=$tools/${package%=*}
    # The receipt is written last, so an interrupted installation is redone.
    [[ -e $prefix/$package ]] && continue
    command -v micromamba >/dev/null ||
      fail "micromamba is needed to install $package from conda-forge; see https://mamba.readthedocs.io"
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$package"
    touch "$prefix/$package"
  done
}

check_and_package_extension() (
  cd editors/vscode
  PATH=$PATH:$tools/code-server/bin # It has Node.js, for a machine without.
  npm run --silent package
  npm run --silent check
)

# The extension's own installation is tested offline, from these.
download_dependencies() {
  rm -f "$tools"/wheels/nextcall-*.whl # pip would read the dependencies of this older one.
  python -m pip download --quiet --dest "$tools/wheels" editors/vscode/out/*.whl
}

check_emacs_package() {
  emacs --batch -L editors/emacs -f package-initialize --eval "
    (setq byte-compile-error-on-warn t
          byte-compile-dest-file-function (lambda (_) \"$tools/checked.elc\"))" \
    -f batch-byte-compile editors/emacs/*.el
}

command -v nextcall >/dev/null || fail "nextcall is not on PATH; activate the project's virtual environment."
mkdir -p "$tools"

install_debian_packages
install_conda_packages
python -m pip install --quiet --requirement tests/editors/requirements.txt
check_emacs_package
check_and_package_extension
download_dependencies

NEXTCALL_EDITOR_TOOLS=$tools python -m pytest tests/editors "$@"
