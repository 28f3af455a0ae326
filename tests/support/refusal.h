#pragma once

#include <functional>
#include <string>

#include "base/error.h"

namespace ibweave {

// The message of what `action` throws. Any other kind of exception fails the test.
template <class Thrown = Error>
std::string refusal(const std::function<void()>& action) {
    try {
        action();
    } catch (const Thrown& error) {
        return error.what();
    }
    return "(no refusal)";
}

}  // namespace ibweave
