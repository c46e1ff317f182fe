// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/report/result_file.hpp"

#include "miniapp/input/text.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <unistd.h>

namespace miniapp {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string &path, int error) {
    throw InputError("cannot write " + path + ": " + strerror(error));
}

// A device or a pipe must be written into, not replaced.
bool is_stream(const std::string &path) {
    std::error_code unknown;
    return fs::is_other(path, unknown);
}

// Through any link, so that the link stays.
std::string target_of(const std::string &path) {
    std::error_code failed;
    const fs::path target = fs::weakly_canonical(path, failed);
    return failed ? path : target.string();
}

std::string draft_of(const std::string &path) {
    return target_of(path) + ".draft-" + std::to_string(getpid());
}

// Returns errno's value, or 0.
int write_text(const std::string &path, const std::string &text) {
    FILE *file = fopen(path.c_str(), "w");
    if (file == nullptr) {
        return errno;
    }
    const int error = fwrite(text.data(), 1, text.size(), file) == text.size() ? 0 : errno;
    return fclose(file) == 0 ? error : errno;
}

} // namespace

// Here and below, nothing is allocated while the draft exists, since that could end the process.
void check_writable(const std::string &path) {
    std::error_code unknown;
    if (fs::is_directory(path, unknown)) {
        fail(path, EISDIR);
    }
    if (!is_stream(path)) {
        const std::string draft = draft_of(path);
        if (const int error = write_text(draft, "")) {
            fail(path, error);
        }
        remove(draft.c_str());
    }
}

void write_whole(const std::string &path, const std::string &text) {
    const bool direct = is_stream(path);
    const std::string draft = draft_of(path);
    const std::string target = target_of(path);
    int error = write_text(direct ? path : draft, text);
    if (!direct && error == 0 && rename(draft.c_str(), target.c_str()) != 0) {
        error = errno;
    }
    if (error != 0) {
        remove(draft.c_str());
        fail(path, error);
    }
}

} // namespace miniapp
