// Lets the program clean up before Ctrl-C ends it.
#pragma once

#include <array>
#include <csignal>

namespace ibweave {

// While one lives, SIGINT, SIGTERM and SIGHUP are only noted. Its destructor then lets the signal take its
// usual course, which may be to an outer guard.
class InterruptGuard {
public:
    InterruptGuard();
    ~InterruptGuard();
    InterruptGuard(const InterruptGuard&) = delete;
    InterruptGuard& operator=(const InterruptGuard&) = delete;

    // Long work asks this, and unwinds the stack.
    static bool has_caught_signal();

private:
    static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};
    std::array<struct sigaction, kSignals.size()> previous_{};
};

}  // namespace ibweave
