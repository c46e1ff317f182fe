# shellcheck shell=bash
# SPDX-License-Identifier: Apache-2.0 OR MIT
# What every script needs: where the project is, which hypre it patches, and how to stop.
# shellcheck disable=SC2034  # the scripts that source this file use the variables

unset CDPATH # or cd could print a path, or go elsewhere
project_root=$(cd -P "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
hypre_version=2.32.0
hypre_sha256=2277b6f01de4a7d0b01cfe12615255d9640eaa02268565a7ce1a769beab25fa1

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
    say "$@"
    exit 1
}

need() {
    local tool
    for tool in "$@"; do
        command -v "$tool" >/dev/null || die "needs the program '$tool', which is not on PATH"
    done
}

# Runs a command with its output in LOG, and shows the end of LOG only if it fails.
logged() {
    local log=$1
    shift
    if ! "$@" >"$log" 2>&1; then
        tail -n 40 "$log" >&2
        die "'$*' failed; its output is in $log"
    fi
}

# git_apply DIR ARGUMENT...: no repository around DIR, and no setting of the user's, has any effect.
git_apply() {
    GIT_DIR=/dev/null LC_ALL=C git -c core.autocrlf=false -c core.attributesFile= -C "$1" \
        apply --whitespace=nowarn --no-ignore-whitespace "${@:2}"
}

# Prints the patch names of a series file, in order.
series_names() {
    sed -e 's/#.*//' -e 's/[[:space:]]*$//' -e '/^$/d' "$1"
}

# Prints the overlay's files, relative to it, without editors' leftovers.
overlay_files() {
    (cd "$project_root/hypre-overlay" && find . -type f ! -name '.*' ! -name '*~' | cut -c3- | LC_ALL=C sort)
}

# Prints a tree's own sources that call the overlay, as those of every series do.
hook_pattern='hypre_EP[A-Z][a-z]'
files_with_hooks() {
    (cd "$1" && grep -rls --include='*.[ch]' --exclude-dir={ep,hypre,include} "$hook_pattern" src) || true
}

# Unpacks the checked release so that DIR holds src/. A user's folder is copied, less its builds.
unpack_hypre() {
    local source
    source=$("$project_root/scripts/fetch-hypre") || exit 1
    mkdir -p "$1"
    if [[ -d $source ]]; then
        tar -cf - -C "$source" --mode=u+w --exclude={.git,./src/hypre,'*.'{o,obj,a,so}} . | tar -xf - -C "$1" --no-same-owner
        return
    fi
    tar -xzf "$source" -C "$1" --strip-components=1 --no-same-owner
}
