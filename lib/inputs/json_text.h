// JSON as the plugin writes and reads it.
#pragma once

#include <nlohmann/json.hpp>

#include "base/printable.h"

namespace ibweave {

// ASCII, whatever bytes the strings hold. Without `indent` it is one line, which does not end.
inline std::string json_text(const nlohmann::json& json, int indent = -1) {
    return json.dump(indent, ' ', true, nlohmann::json::error_handler_t::replace);
}

// The library's messages quote the input, which may be long.
inline std::string reading_fault(const std::exception& reason) {
    constexpr std::size_t kLongest = 200;
    return printable(std::string_view(reason.what()).substr(0, kLongest));
}

}  // namespace ibweave
