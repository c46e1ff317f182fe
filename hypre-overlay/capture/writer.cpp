// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/capture/writer.hpp"

#include <cerrno>
#include <sys/resource.h>

namespace hypre_ep::capture {

void Writer::open(const char *path) {
    // A write past this limit would end the application with a signal.
    rlimit limit{};
    room_ = getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
    file_ = fopen(path, "wb");
    if (file_ == nullptr) {
        error_ = errno;
        return;
    }
    buffer_.resize(size_t{1} << 20);
    setvbuf(file_, buffer_.data(), _IOFBF, buffer_.size());
}

int Writer::close() {
    if (file_ != nullptr && fclose(std::exchange(file_, nullptr)) != 0 && error_ == 0) {
        error_ = errno;
    }
    return error_;
}

void Writer::write_bytes(const void *data, size_t bytes) {
    if (file_ == nullptr || error_ != 0 || bytes == 0) {
        return;
    }
    if (bytes > room_) {
        error_ = EFBIG;
    } else if (fwrite(data, 1, bytes, file_) != bytes) {
        error_ = errno;
    } else {
        room_ -= bytes;
        checksum_.add(data, bytes);
    }
}

void Writer::add_row(const Array<double> &row) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are what is kept
    if (repeats_ == 0 || memcmp(row.data(), row_.data(), row.size() * sizeof(double)) != 0) {
        end_rows();
        row_.append(row.data(), row.size());
    }
    ++repeats_;
}

void Writer::end_rows() {
    if (repeats_ > 0) {
        write(&repeats_);
        write(row_.data(), row_.size());
    }
    repeats_ = 0;
    row_.resize(0);
}

void Writer::end_block() {
    const uint64_t sum = checksum_.value();
    write(&sum);
    checksum_ = {};
}

} // namespace hypre_ep::capture
