// SPDX-License-Identifier: Apache-2.0 OR MIT
// What a result says of the node on which it was measured.
#pragma once

#include "miniapp/input/text.hpp"

#include <fstream>
#include <mpi.h>
#include <sys/utsname.h>

namespace miniapp {

inline std::string mpi_name() {
    std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> version{};
    int length = 0;
    MPI_Get_library_version(version.data(), &length);
    const std::string text = version.data();
    return trimmed(text.substr(0, text.find_first_of(",\n")));
}

inline std::string processor_name() {
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line);) {
        const size_t colon = line.find(':');
        const std::string key = trimmed(line.substr(0, colon));
        if (key == "model name" || key == "cpu") {
            return trimmed(line.substr(colon + 1));
        }
    }
    utsname system{};
    uname(&system);
    return system.machine;
}

} // namespace miniapp
