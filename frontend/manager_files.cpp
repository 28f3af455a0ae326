#include "frontend/manager_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "fabric/names.h"
#include "formats/opensm_cache.h"

namespace ibweave {

std::filesystem::path manager_file(Guid port, std::string_view ending) {
    return opensm_cache_folder() / fmt::format("ibweave-{}{}", guid_text(port), ending);
}

std::vector<std::filesystem::path> manager_files(std::string_view ending) {
    std::vector<std::filesystem::path> files;
    std::error_code ignored;
    for (const std::filesystem::path& file :
         std::filesystem::directory_iterator(opensm_cache_folder(), ignored)) {
        const std::string name = file.filename();
        if (name.starts_with("ibweave-0x") && name.ends_with(ending)) files.push_back(file);
    }
    std::ranges::sort(files);
    return files;
}

std::string with_port_guid(std::string path, Guid port) {
    for (std::size_t at = path.find("%g"); at != std::string::npos; at = path.find("%g", at))
        path.replace(at, 2, guid_text(port));
    return path;
}

}  // namespace ibweave
