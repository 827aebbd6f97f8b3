# shellcheck shell=bash
# What scripts/demo, scripts/test and .ci/run share. Source it from the top of the project.

# Debian 12's packages for the whole project.
packages=(
  g++ cmake ninja-build pkg-config
  # The library. LevelDB's CMake package links Snappy without depending on it.
  libleveldb-dev libsnappy-dev libroaring-dev libboost1.81-dev libfmt-dev liblz4-dev
  libutf8proc-dev libxxhash-dev
  # The shell.
  libcli11-dev libedit-dev
  # The tests and the benchmark.
  catch2 libsqlite3-dev nlohmann-json3-dev libbenchmark-dev librocksdb-dev liblmdb-dev
)

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    sudo "$@"
  fi
}

# Installs those of the named packages that are missing, so a second run needs no root.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian; assuming that the equivalents of these are installed: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    if [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) \
      != installed* ]]; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} > 0)); then
    echo "Installing ${missing[*]}"
    as_root apt-get update
    as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get install --yes --no-install-recommends "${missing[@]}"
  fi
}

# Installs the packages and configures build/ with the given CMake options.
configure() {
  install_packages "${packages[@]}"
  # Unlike -G, the variable gives way to the generator of an existing build folder.
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S . -B build "$@"
}

build() {
  cmake --build build --parallel "$(nproc)" --target "$@"
}
