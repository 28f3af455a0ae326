// A list that has been read, and whose names are looked up later, in the fabric of that moment.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace ibweave {

struct ListFile {
    std::string source;  // as messages name it
    std::string text;    // the lines, trimmed, each with its line end

    // Those that are neither empty nor a # comment.
    void for_each_line(const std::function<void(unsigned number, std::string_view line)>& visit) const;
};

// Never waits for input: throws Error on anything but a readable, regular file.
ListFile read_list_file(const std::filesystem::path& path);

}  // namespace ibweave
