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
    install_packages autoconf automake ca-certificates ccache curl dpkg-dev g++ gfortran git libcli11-dev \
        libhwloc-dev libopenmpi-dev libpugixml-dev make nlohmann-json3-dev openmpi-bin pkg-config python3 "$@"
}

# configure looks for these two.
framework_packages=(catch2 python3-pytest)
lint_packages=(clang-format clang-tidy-22 libfftw3-dev python3-venv shellcheck)
test_packages=(abigail-tools cmake libhypre-dev libhypre64-dev libmpich-dev mpich patch python3-matplotlib slurm-client slurmctld slurmd valgrind)
release_packages=(clang iproute2 libomp-dev libsimgrid-dev)
[[ $(uname -m) != x86_64 ]] || release_packages+=(g++-aarch64-linux-gnu)

# The MPI wrappers find the compiler on the PATH. ccache must take precompiled headers, and must not
# preprocess a file twice.
PATH=/usr/lib/ccache:$PATH
export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime CCACHE_DEPEND=1 CCACHE_NOCPP2=1

# Configures again if the flags or the installed packages have changed since.
configure_project() {
    local flags=${CFLAGS:--O3 -march=native} recipe
    recipe=$(printf '%s\n' "$flags" "${HYPRE_TARBALL:-}" "$(command -v pytest-3)" "$(pkg-config --modversion catch2 2>/dev/null)")
    mkdir -p "$build"
    if [[ ! -f $build/Makefile || ! -f $project_root/configure || $(cat "$build/recipe" 2>/dev/null) != "$recipe" ]]; then
        say "configuring in $build"
        [[ -z ${HYPRE_TARBALL:-} ]] || HYPRE_TARBALL=$("$project_root/scripts/fetch-hypre") || exit 1
        (cd "$project_root" && logged "$build/autoreconf.log" autoreconf -i)
        (cd "$build" && logged "$build/configure.log" ../configure "CFLAGS=$flags" CXXFLAGS=-O1)
        echo "$recipe" >"$build/recipe"
    fi
}

show_progress() {
    local start=$SECONDS
    while sleep 15 >&- 2>&- && kill -0 $$ 2>/dev/null; do
        say "  $(find "$build" \( -name '*.o' -o -name '*.obj' \) 2>/dev/null | wc -l) files compiled after $((SECONDS - start)) s"
    done
}

# make_step WHAT [ARGUMENT OF MAKE...]
make_step() {
    local start=$SECONDS progress
    say "building $1"
    show_progress &
    progress=$!
    logged "$build/make.log" make -C "$build" "-j$jobs" "${@:2}"
    kill "$progress"
    ((SECONDS - start < 5)) || say "  done in $((SECONDS - start)) s"
}

build_struct_libraries() {
    configure_project
    make_step "the Struct solvers, stock and patched" hypre/{patched,stock}/struct/libHYPRE.a "$@"
}

build_programs() {
    build_struct_libraries miniapp/libminiapp.a
    make_step "the mini-app" hypre-miniapp hypre-miniapp-stock hypre-compare
}

# No test times the folders that no patch speeds up.
export OTHER_CFLAGS=-O0
build_whole_libraries() {
    build_struct_libraries
    make_step "the rest of hypre" hypre/{patched,stock}/lib/libHYPRE.a
}
