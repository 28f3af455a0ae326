// Checks for numeric options. By itself the parser takes "nan" and an empty word, and wraps "-1" round.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdlib>

namespace ibweave {

inline CLI::Validator real_number(double lowest, double highest) {
    const auto complaint = [=](const std::string& text) -> std::string {
        char* end = nullptr;
        const double value = std::strtod(text.c_str(), &end);
        if (!text.empty() && *end == '\0' && value >= lowest && value <= highest) return "";
        return fmt::format("give a number from {} to {}", lowest, highest);
    };
    return {complaint, ""};
}

inline CLI::Validator whole_number() {
    const auto complaint = [](const std::string& text) -> std::string {
        const bool has_digits = text.find_first_of("0123456789") != std::string::npos;
        return has_digits && text.find('-') == std::string::npos ? "" : "give a whole number, 0 or more";
    };
    return {complaint, ""};
}

}  // namespace ibweave
