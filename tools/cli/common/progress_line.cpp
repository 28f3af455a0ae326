#include "tools/cli/common/progress_line.h"

#include <fmt/format.h>
#include <unistd.h>

namespace ibweave {
namespace {

constexpr std::string_view kClearLine = "\r\033[K";
// A line that wraps cannot be cleared.
constexpr std::size_t kNarrowTerminal = 79;

bool is_on_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

// One write, since threads call it at once.
void show_step(std::string_view step) {
    if (is_on_terminal()) return fmt::print(stderr, "{}{}", kClearLine, step.substr(0, kNarrowTerminal));
    fmt::print(stderr, "{}\n", step);
}

}  // namespace

void add_progress_flag(CLI::App& app, bool& is_shown) {
    is_shown = is_on_terminal();
    app.add_flag("--progress,!--no-progress", is_shown, "Show progress; the default on a terminal");
}

ProgressLine::ProgressLine(bool is_shown) {
    if (is_shown) progress_.listener = show_step;
}

void ProgressLine::clear() const {
    if (progress_.listener && is_on_terminal()) fmt::print(stderr, "{}", kClearLine);
}

}  // namespace ibweave
