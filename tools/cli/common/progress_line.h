// Shows on standard error what long work is at: one line on a terminal, and elsewhere a line for each step.
#pragma once

#include <CLI/CLI.hpp>
#include <exception>

#include "routing/progress.h"

namespace ibweave {

// Sets `is_shown` to its default too.
void add_progress_flag(CLI::App& app, bool& is_shown);

class ProgressLine {
public:
    explicit ProgressLine(bool is_shown);
    // An error starts a line of its own.
    ~ProgressLine() {
        if (std::uncaught_exceptions() > 0) clear();
    }

    const Progress& progress() const { return progress_; }
    // Before anything else is printed.
    void clear() const;

private:
    Progress progress_;
};

}  // namespace ibweave
