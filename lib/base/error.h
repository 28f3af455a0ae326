#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace ibweave {

// Input that cannot be used. The message names the switch, port or line, the rule broken and the remedy.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace ibweave
