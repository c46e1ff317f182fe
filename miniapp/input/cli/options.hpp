// SPDX-License-Identifier: Apache-2.0 OR MIT
// The options that change an Input.
#pragma once

#include "miniapp/input/input.hpp"
#include "miniapp/input/text.hpp"

#include <CLI/CLI.hpp>

namespace miniapp {

using Setter = std::function<void(Input &, const std::string &)>;

// Options are kept as text, and applied in this order once the file has been read.
class Overrides {
public:
    explicit Overrides(CLI::App &app) : app_(app) {}

    void start_group(std::string name) { group_ = std::move(name); }

    CLI::Option *add(const std::string &names, const std::string &kind, const std::string &help,
                     Setter set) {
        CLI::Option *option =
            app_.add_option(names, CLI::callback_t{}, help)->type_name(kind)->group(group_);
        option->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
        options_.emplace_back(option, std::move(set));
        return option;
    }

    void add_flag(const std::string &name, const std::string &help, bool Input::*field) {
        options_.emplace_back(app_.add_flag(name, help)->disable_flag_override()->group(group_),
                              [field](Input &input, const std::string &) { input.*field = true; });
    }

    void add_count(const std::string &name, const std::string &help, int Input::*field, int most) {
        add(name, "N", help, [=](Input &input, const std::string &text) {
            input.*field = parse_integer(text, 1, most);
        });
    }

    void apply(Input &input) const {
        for (const auto &entry : options_) {
            if (!entry.first->empty()) {
                in_context(entry.first->get_name(),
                           [&] { entry.second(input, entry.first->results().back()); });
            }
        }
    }

private:
    CLI::App &app_;
    std::string group_;
    std::vector<std::pair<CLI::Option *, Setter>> options_;
};

void add_options(Overrides &options);

} // namespace miniapp
