// Waiting for other processes, in a way that Ctrl-C can cut short.
#pragma once

#include <array>
#include <chrono>
#include <csignal>
#include <functional>
#include <stdexcept>

namespace ibweave {

using Seconds = std::chrono::duration<double>;

struct Interrupted : std::runtime_error {
    Interrupted() : std::runtime_error("interrupted") {}
};

// Whether `done` became true in time. Throws Interrupted once an InterruptGuard has caught a signal.
bool wait_until(const std::function<bool()>& done, Seconds timeout);

// While one lives, SIGINT, SIGTERM and SIGHUP unwind the stack from the next wait_until. Its destructor then
// lets the signal end the program, so that all is cleaned up before the user's prompt returns.
class InterruptGuard {
public:
    InterruptGuard();
    ~InterruptGuard();
    InterruptGuard(const InterruptGuard&) = delete;
    InterruptGuard& operator=(const InterruptGuard&) = delete;

private:
    static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};
    std::array<struct sigaction, kSignals.size()> previous_{};
};

}  // namespace ibweave
