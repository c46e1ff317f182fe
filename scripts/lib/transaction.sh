# shellcheck shell=bash
# SPDX-License-Identifier: Apache-2.0 OR MIT
# Replaces a set of files in a tree, all or none. The journal lives in the tree, so that even a
# killed run is undone by the next one. Needs common.sh.

journal_name=.hypre-ep-journal
journal_of() {
    printf '%s/%s' "$1" "$journal_name"
}

# Sets $folder to the nearest one above a path that exists.
find_existing_folder() {
    folder=${1%/*}
    while [[ ! -e $folder ]]; do
        folder=${folder%/*}
    done
}

make_folder_of() {
    [[ -d ${1%/*} ]] || mkdir -p "${1%/*}"
}

# copy_those_present FROM TO FILE...
copy_those_present() {
    local from=$1 to=$2 file present=()
    shift 2
    for file in "$@"; do
        if [[ -e $from/$file ]]; then
            make_folder_of "$to/$file"
            present+=("$file")
        fi
    done
    ((${#present[@]} > 0)) || return 0
    to=$(realpath "$to")
    (cd "$from" && cp -p --parents -t "$to" -- "${present[@]}")
}

# check_writable TREE OUTCOME FILE...: files are replaced by renaming, so only their folders count.
check_writable() {
    local tree=$1 outcome=$2 file folder
    shift 2
    for file in "$journal_name" "$@"; do
        find_existing_folder "$tree/$file"
        [[ -d $folder ]] || die "$folder is a file where a folder belongs; move it away; $outcome"
        [[ -w $folder ]] ||
            die "cannot write in $folder: it is read-only for this user; make the tree writable (chmod -R u+w), or use a copy; $outcome"
    done
}

# An undo that could not finish would lose the journal.
check_roll_back() {
    local journal files=()
    journal=$(journal_of "$1")
    [[ -e $journal ]] || return 0
    [[ ! -f $journal/started ]] || mapfile -t files <"$journal/started"
    check_writable "$1" "an interrupted run has yet to be undone" "$journal_name/started" "${files[@]}"
}

remove_with_empty_parents() {
    local tree=$1 file=$2
    rm -f "$tree/$file"
    (cd "$tree" && rmdir -p "${file%/*}" 2>/dev/null) || true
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

end_transaction() {
    [[ -e $(journal_of "$1") ]] || return 0
    roll_back "$1"
    say "could not finish writing to $1; the tree is as it was"
}

# replace_files TREE STAGE FILE...: makes each FILE in TREE as it is in STAGE, present or absent.
# The caller runs end_transaction on exit.
replace_files() {
    local tree=$1 stage=$2 journal file
    shift 2
    check_writable "$tree" "the tree is unchanged" "$@"
    journal=$(journal_of "$tree")
    mkdir "$journal"
    copy_those_present "$tree" "$journal/old" "$@"
    copy_those_present "$stage" "$journal/new" "$@"
    printf '%s\n' "$@" >"$journal/files"
    mv "$journal/files" "$journal/started"
    for file in "$@"; do
        if [[ -e $journal/new/$file ]]; then
            make_folder_of "$tree/$file"
            mv -f "$journal/new/$file" "$tree/$file"
        else
            remove_with_empty_parents "$tree" "$file"
        fi
    done
    rm "$journal/started"
    rm -rf "$journal"
}
