// SPDX-License-Identifier: Apache-2.0 OR MIT
// Turns the command line, and the file that it names, into an Input. Options override the file.
#pragma once

#include "miniapp/input/input.hpp"

namespace miniapp {

struct Command {
    Input input;
    std::string reply; // the answer to --help or --version; if there is one, nothing is run
};

// Throws an InputError.
Command read_command(int argc, const char *const *argv, const Library &library);

} // namespace miniapp
