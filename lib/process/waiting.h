// Waiting for other processes, in a way that Ctrl-C can cut short.
#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>

namespace ibweave {

using Seconds = std::chrono::duration<double>;

struct Interrupted : std::runtime_error {
    Interrupted() : std::runtime_error("interrupted") {}
};

// Whether `done` became true in time. Throws Interrupted once an InterruptGuard has caught a signal.
bool wait_until(const std::function<bool()>& done, Seconds timeout);

// Throws likewise.
void pause_for(Seconds time);

}  // namespace ibweave
