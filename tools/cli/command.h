// What a subcommand is to main().
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <vector>

namespace ibweave {

enum class ExitCode { Fine = 0, Finding = 1, BadInput = 2 };

// Runs a subcommand once its arguments are parsed. An exception becomes a message and BadInput.
using Action = std::function<ExitCode()>;

struct Command {
    const char* name;
    const char* summary;
    Action (*define)(CLI::App& arguments);
};

inline std::vector<Command>& commands() {
    static std::vector<Command> all;
    return all;
}

inline bool register_command(const Command& command) noexcept {
    commands().push_back(command);
    return true;
}

}  // namespace ibweave
