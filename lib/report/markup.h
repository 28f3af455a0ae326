// What the writers of HTML and SVG share.
#pragma once

#include <fmt/format.h>

#include <iterator>
#include <string>
#include <string_view>

namespace ibweave::report {

// Any bytes as text for an element or a quoted attribute. Bytes outside printable ASCII become \xNN.
std::string escaped(std::string_view text);

// 1,234,567
std::string with_commas(double value);
// "1 cable", "2,000 cables"; "2 switches"
std::string counted(std::size_t count, std::string_view noun);

template <class... Args>
void append(std::string& out, fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(out), format, std::forward<Args>(args)...);
}

}  // namespace ibweave::report
