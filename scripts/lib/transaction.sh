# shellcheck shell=bash
# SPDX-License-Identifier: Apache-2.0 OR MIT
# Replaces a set of files in a tree, all or none. The journal lives in the tree, so that even a
# killed run is undone by the next one.

journal_of() {
    printf '%s/.hypre-ep-journal' "$1"
}

remove_with_empty_parents() {
    local tree=$1 file=$2
    rm -f "$tree/$file"
    (cd "$tree" && rmdir -p "$(dirname "$file")" 2>/dev/null) || true
}

# Undoes an unfinished replace_files. Does nothing if there is none.
roll_back() {
    local tree=$1 journal file
    journal=$(journal_of "$tree")
    if [[ -f $journal/started ]]; then
        while IFS= read -r file; do
            if [[ ! -e $journal/old/$file ]]; then
                remove_with_empty_parents "$tree" "$file" 2>/dev/null || true
            elif ! cmp -s "$journal/old/$file" "$tree/$file"; then
                mkdir -p "$(dirname "$tree/$file")"
                cp -pf "$journal/old/$file" "$tree/$file"
            fi
        done <"$journal/started"
    fi
    rm -rf "$journal"
}

# replace_files TREE STAGE FILE...: makes each FILE in TREE as it is in STAGE, present or absent.
# The caller runs roll_back on exit.
replace_files() {
    local tree=$1 stage=$2 journal file
    shift 2
    journal=$(journal_of "$tree")
    for file in "$@"; do
        mkdir -p "$(dirname "$journal/old/$file")" "$(dirname "$journal/new/$file")"
        [[ ! -e $tree/$file ]] || cp -p "$tree/$file" "$journal/old/$file"
        [[ ! -e $stage/$file ]] || cp -p "$stage/$file" "$journal/new/$file"
    done
    printf '%s\n' "$@" >"$journal/files"
    mv "$journal/files" "$journal/started"
    for file in "$@"; do
        if [[ -e $journal/new/$file ]]; then
            mkdir -p "$(dirname "$tree/$file")"
            mv -f "$journal/new/$file" "$tree/$file"
        else
            remove_with_empty_parents "$tree" "$file"
        fi
    done
    rm "$journal/started"
    rm -rf "$journal"
}
