#pragma once

#include <functional>
#include <string_view>

namespace ibweave {

// Hears of each step of long work, for a person who waits. Several threads may call it at once.
struct Progress {
    std::function<void(std::string_view step)> listener{};

    void note(std::string_view step) const {
        if (listener) listener(step);
    }
    // It has no bearing on the routes.
    bool operator==(const Progress&) const { return true; }
};

}  // namespace ibweave
