#include "process/waiting.h"

#include <algorithm>
#include <thread>

#include "base/interrupt_guard.h"

namespace ibweave {

bool wait_until(const std::function<bool()>& done, Seconds timeout) {
    const auto start = std::chrono::steady_clock::now();
    while (!InterruptGuard::has_caught_signal()) {
        if (done()) return true;
        const Seconds waited = std::chrono::steady_clock::now() - start;
        if (waited > timeout) return false;
        std::this_thread::sleep_for(std::clamp(waited / 8, Seconds{0.001}, Seconds{0.05}));
    }
    throw Interrupted();
}

void pause_for(Seconds time) {
    wait_until([] { return false; }, time);
}

}  // namespace ibweave
