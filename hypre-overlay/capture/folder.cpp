// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/capture/folder.hpp"

#include "ep/runtime/messages.hpp"
#include "ep/runtime/threads.hpp"

#include <cerrno>
#include <sys/stat.h>
#include <unistd.h>

namespace hypre_ep::capture {
namespace {

// For a solve that sends no message, and for a file system that is slow to show a new file.
constexpr double seconds_to_wait = 3;
// Some file systems keep whole seconds.
constexpr double time_resolution = 2;

const double program_start = seconds_now();

// A failure shows when the file is opened.
void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash != nullptr; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

} // namespace

Folder::Folder(Comm comm, const char *parent, const char *name, const char *mark)
    : rank_(mpi::rank(comm)), ranks_(mpi::size(comm)), parent_(parent), is_marked_(*mark != '\0') {
    snprintf(whole_, sizeof whole_, "%s/%s", parent, name);
    snprintf(partial_, sizeof partial_, "%s%s.partial", whole_, mark);
}

Folder::Path Folder::file_of(Int rank, const char *suffix) const {
    Path path{};
    snprintf(path.text, sizeof path.text, "%s/rank.%05lld%s", partial_, wide(rank), suffix);
    return path;
}

Writer *Folder::begin() {
    if (access(whole_, F_OK) == 0) {
        if (rank_ == 0) {
            warn("%s exists, so this solve is not captured", whole_);
        }
        return nullptr;
    }
    // A job that was killed may have left one.
    unlink(file_of(rank_).text);
    Path path = file_of(rank_, ".new");
    make_folders(path.text);
    writer_.open(path.text);
    return &writer_;
}

bool Folder::close_file() {
    const Path written = file_of(rank_, ".new");
    int error = writer_.close();
    if (error == 0 && rename(written.text, file_of(rank_).text) != 0) {
        error = errno;
    }
    if (error != 0) {
        // NOLINTNEXTLINE(concurrency-mt-unsafe): its text is constant for a known error
        warn("rank %lld cannot write to %s: %s", wide(rank_), parent_, strerror(error));
        unlink(written.text);
    }
    return error == 0;
}

void Folder::before_solve() {
    if (rank_ != 0) {
        close_file();
    }
}

bool Folder::has_all_files() const {
    // A file that is older than this program, by the file system's clock, is a killed job's.
    struct stat file {};
    stat(file_of(0).text, &file);
    const double now = seconds_now();
    const double oldest =
        static_cast<double>(file.st_mtime) - (now - program_start) - time_resolution;
    for (Int rank = 1; rank < ranks_;) {
        if (stat(file_of(rank).text, &file) == 0 && static_cast<double>(file.st_mtime) >= oldest) {
            ++rank;
        } else if (seconds_now() < now + seconds_to_wait) {
            usleep(10000);
        } else {
            warn("rank %lld wrote nothing that rank 0 can see; every rank needs the same "
                 "HYPRE_EP_CAPTURE, on a file system that they share%s",
                 wide(rank),
                 is_marked_ ? ", and threads must begin their solves in one order" : "");
            return false;
        }
    }
    return true;
}

bool Folder::after_solve(int64_t iterations) {
    if (rank_ != 0) {
        // The first rank may have given this number to another thread's solve.
        if (is_marked_ && access(file_of(0, ".new").text, F_OK) != 0 &&
            access(file_of(0).text, F_OK) != 0) {
            unlink(file_of(rank_).text);
            rmdir(partial_);
        }
        return false;
    }
    writer_.write(&iterations);
    writer_.end_block();
    if (close_file() && has_all_files() && rename(partial_, whole_) == 0) {
        fprintf(stderr, "hypre-ep: captured %s\n", whole_);
        return true;
    }
    warn("%s was not captured; the program goes on", whole_);
    for (Int rank = 0; rank < ranks_; ++rank) {
        unlink(file_of(rank).text);
    }
    rmdir(partial_);
    return false;
}

} // namespace hypre_ep::capture
