// What the writers of HTML and SVG share.
#pragma once

#include <fmt/format.h>

#include <iterator>
#include <string>
#include <string_view>

namespace ibweave::report {

// The visible() text, for an element or a quoted attribute.
std::string escaped(std::string_view text);

template <class... Args>
void append(std::string& out, fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(out), format, std::forward<Args>(args)...);
}

}  // namespace ibweave::report
