#include "report/export/server_names.h"

#include <strings.h>

#include <algorithm>

namespace ibweave::report {
namespace {

// An adapter that its host has not named describes itself, as in "MT4123 ConnectX6 Mellanox Technologies".
bool is_factory_word(const std::string& word) {
    for (const char* known :
         {"localhost", "Mellanox", "NVIDIA", "QLogic", "Intel", "Voltaire", "ConnectX", "HCA-1"}) {
        if (strcasecmp(word.c_str(), known) == 0) return true;
    }
    return word.size() >= 6 && word.starts_with("MT") &&
           word.find_first_not_of("0123456789", 2) == std::string::npos;
}

}  // namespace

bool is_slurm_letter(char letter) {
    return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z') || letter == '-' || letter == '_';
}

std::optional<std::string> host_name(const std::string& description) {
    const std::size_t start = std::min(description.find_first_not_of(' '), description.size());
    std::string word = description.substr(start, description.find_first_of(" .", start) - start);
    if (word.empty() || word.size() > kLongestSlurmName || word.front() == '-' || is_factory_word(word) ||
        !std::all_of(word.begin(), word.end(), is_slurm_letter)) {
        return std::nullopt;
    }
    return word;
}

}  // namespace ibweave::report
