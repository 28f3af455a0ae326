// What a subcommand is to main().
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

namespace ibweave {

enum class ExitCode { Fine = 0, Finding = 1, BadInput = 2 };

// Runs a subcommand once its arguments are parsed. An exception becomes a message and BadInput.
using Action = std::function<ExitCode()>;

// Each adds a subcommand's arguments and help.
Action define_gen(CLI::App& arguments);
Action define_design(CLI::App& app);
Action define_route(CLI::App& app);
Action define_verify(CLI::App& arguments);
Action define_try(CLI::App& app);
Action define_dump(CLI::App& arguments);
Action define_diff(CLI::App& arguments);
Action define_trace(CLI::App& arguments);
Action define_report(CLI::App& app);
Action define_cabling(CLI::App& app);
Action define_failures(CLI::App& app);
Action define_jobs(CLI::App& app);
Action define_counters(CLI::App& app);
Action define_pairs(CLI::App& app);
Action define_simulate(CLI::App& app);
Action define_status(CLI::App& arguments);
Action define_history(CLI::App& arguments);
Action define_drain(CLI::App& arguments);
Action define_undrain(CLI::App& arguments);
Action define_rebalance(CLI::App& arguments);
Action define_restore(CLI::App& arguments);
Action define_follow(CLI::App& arguments);
Action define_doctor(CLI::App& arguments);

}  // namespace ibweave
