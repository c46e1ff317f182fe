# shellcheck shell=bash
# SPDX-License-Identifier: Apache-2.0 OR MIT
# Takes a fresh Debian machine to a finished build in build/. Needs common.sh.
# shellcheck disable=SC2034,SC2154  # the scripts use the lists; common.sh sets project_root

build=$project_root/build
jobs=$(nproc)

# install_packages NAME...: installs those that are missing. Without dpkg, configure names them.
install_packages() {
    command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing ${missing[*]}"
    mkdir -p "$build"
    "${as_root[@]}" apt-get -qq update || say "some of apt's sources did not answer; trying with the rest"
    logged "$build/apt.log" "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends "${missing[@]}"
}

install_build_packages() {
    install_packages autoconf automake ca-certificates curl dpkg-dev g++ gfortran libcli11-dev libhwloc-dev \
        libopenmpi-dev libpugixml-dev make nlohmann-json3-dev openmpi-bin patch pkg-config python3 "$@"
}

lint_packages=(catch2 clang-format clang-tidy-22 git python3-venv shellcheck)
test_packages=(abigail-tools catch2 cmake git libmpich-dev mpich python3-matplotlib python3-pytest slurm-client slurmctld slurmd)
[[ $(uname -m) != x86_64 ]] || test_packages+=(g++-aarch64-linux-gnu)

# Configures again if the flags or the installed packages have changed since.
configure_project() {
    local flags=${CFLAGS:--O3 -march=native} recipe
    recipe=$(printf '%s\n' "$flags" "${HYPRE_TARBALL:-}" "$(command -v pytest-3)" "$(pkg-config --modversion catch2 2>/dev/null)")
    mkdir -p "$build"
    if [[ ! -f $build/Makefile || ! -f $project_root/configure || $(cat "$build/recipe" 2>/dev/null) != "$recipe" ]]; then
        say "configuring in $build"
        [[ -z ${HYPRE_TARBALL:-} ]] || HYPRE_TARBALL=$("$project_root/scripts/fetch-hypre") || exit 1
        (cd "$project_root" && logged "$build/autoreconf.log" autoreconf -i)
        (cd "$build" && logged "$build/configure.log" ../configure "CFLAGS=$flags")
        echo "$recipe" >"$build/recipe"
    fi
}

build_project() {
    configure_project
    say "building stock and patched hypre and the mini-app; the first time takes a few minutes"
    logged "$build/make.log" make -C "$build" "-j$jobs"
}
