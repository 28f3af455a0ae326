#include "base/interrupt_guard.h"

#include <atomic>

namespace ibweave {
namespace {

// Blocking signals would not do: they would go to another thread.
std::atomic<int> caught_signal{0};

}  // namespace

bool InterruptGuard::has_caught_signal() {
    return caught_signal != 0;
}

InterruptGuard::InterruptGuard() {
    struct sigaction note {};
    note.sa_handler = [](int number) { caught_signal = number; };
    note.sa_flags = SA_RESTART;
    for (std::size_t i = 0; i < kSignals.size(); ++i) {
        sigaction(kSignals[i], nullptr, &previous_[i]);
        // Under nohup, SIGHUP stays ignored.
        if (previous_[i].sa_handler != SIG_IGN) sigaction(kSignals[i], &note, nullptr);
    }
}

InterruptGuard::~InterruptGuard() {
    for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_[i], nullptr);
    if (const int number = caught_signal.exchange(0); number != 0) std::raise(number);
}

}  // namespace ibweave
