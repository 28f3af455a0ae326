#pragma once

#include <string>
#include <vector>

namespace ibweave {

// What a reader found odd but could work round. Each is one printable line that names the file.
using Warnings = std::vector<std::string>;

// Warnings on the lines of one file, of which only the first few are kept.
class LineWarnings {
public:
    LineWarnings(std::string file, Warnings& all) : file_(std::move(file)), all_(all) {}

    // Line 0 stands for the whole.
    void add(std::size_t line, const std::string& text) {
        constexpr unsigned kMost = 20;
        if (count_ > kMost) return;
        all_.push_back(++count_ > kMost ? file_ + ": further warnings are left out"
                                        : file_ + (line > 0 ? ":" + std::to_string(line) : "") + ": " + text);
    }

private:
    std::string file_;
    Warnings& all_;
    unsigned count_ = 0;
};

// Which files a reader picked from a folder that offers several. Each is one printable line.
using Notes = std::vector<std::string>;

}  // namespace ibweave
