#include "process/waiting.h"

#include <algorithm>
#include <atomic>
#include <thread>

namespace ibweave {
namespace {

std::atomic<int> caught_signal{0};

}  // namespace

bool wait_until(const std::function<bool()>& done, Seconds timeout) {
    const auto start = std::chrono::steady_clock::now();
    while (caught_signal == 0) {
        if (done()) return true;
        const Seconds waited = std::chrono::steady_clock::now() - start;
        if (waited > timeout) return false;
        std::this_thread::sleep_for(std::clamp(waited / 8, Seconds{0.001}, Seconds{0.05}));
    }
    throw Interrupted();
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
