# shellcheck shell=bash
# SPDX-License-Identifier: Apache-2.0 OR MIT
# Takes a series out of one file at a time. Each is judged by its content, since git or a user may
# have restored some of a tree's files and not others.

# split_series DIR PATCH...: writes each patch's part for each file into DIR.
split_series() {
    local folder=$1
    shift
    mkdir "$folder"
    (($# > 0)) || return 0
    folder=$folder awk '
        FNR == 1 { close(part); part = "" }
        /^diff --git a\// {
            close(part)
            name = substr($3, 3)
            gsub("/", "%", name)
            part = sprintf("%s/%s@%06d", ENVIRON["folder"], name, ++count)
        }
        part != "" { print >part }' "$@"
}

# fits_exactly DIR OPTION PATCH...: patches DIR, and fails unless every hunk is at its own line.
fits_exactly() {
    local output
    output=$(cat "${@:3}" | LC_ALL=C patch -d "$1" -p1 --fuzz=0 --force --no-backup-if-mismatch --reject-file=- "$2" 2>&1) &&
        [[ $output != *offset* ]]
}

# patch_file FILE PART [OPTION]: leaves FILE alone unless all of PART applies.
patch_file() {
    patch --fuzz=0 --force --reject-file=- --no-backup-if-mismatch --output="$1.new" "${@:3}" "$1" <"$2" &>/dev/null &&
        mv -f "$1.new" "$1"
}

# parts_apply FILE PART...: leaves the outcome in FILE.patched.
parts_apply() {
    local file=$1 part
    shift
    cp -f "$file" "$file.patched" || return
    for part in "$@"; do
        patch_file "$file.patched" "$part" || return
    done
}

# unpatch DIR STAGE FILE: takes out of STAGE/FILE whatever it has of the series that was split into
# DIR. Fails, and changes nothing, if an edit hides whether a part is there.
unpatch() {
    local file=$2/$3 copy=$1/copy parts=("$1/${3//\//%}"@*) found=() index
    [[ -e ${parts[0]} ]] || return 0
    cp -f "$file" "$copy" 2>/dev/null || return
    for ((index = ${#parts[@]} - 1; index >= 0; index--)); do
        ! patch_file "$copy" "${parts[index]}" --reverse || found=("${parts[index]}" "${found[@]}")
    done
    # hypre repeats itself, so a part can match at a place that it never patched.
    if ! { parts_apply "$copy" "${found[@]}" && cmp -s "$copy.patched" "$file"; }; then
        found=()
        cp -f "$file" "$copy" || return
    fi
    ((${#found[@]} == ${#parts[@]})) || parts_apply "$copy" "${parts[@]}" || return
    ((${#found[@]} == 0)) || { chmod --reference="$file" "$copy" && mv -f "$copy" "$file"; }
}
