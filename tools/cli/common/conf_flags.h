// The settings of opensm.conf that `route` and `try` also take as flags.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>

#include "inputs/operator_files.h"

namespace ibweave {

struct ConfFlags {
    bool qos = false;
    unsigned vls = 0;  // 0: not given
    std::optional<unsigned> lmc;
    RoleFiles files;
};

void add_conf_flags(CLI::App& app, ConfFlags& flags);
// What opensm.conf would say for those that were given, except `qos`.
std::vector<std::string> conf_lines_of(const ConfFlags& flags);

}  // namespace ibweave
