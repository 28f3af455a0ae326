#pragma once

#include <cstdlib>
#include <filesystem>

namespace ibweave {

// Where OpenSM keeps what outlasts a restart. It may write there under any policy that lets it run.
inline std::filesystem::path opensm_cache_folder() {
    const char* folder = std::getenv("OSM_CACHE_DIR");
    return folder != nullptr && *folder != '\0' ? folder : "/var/cache/opensm";
}

}  // namespace ibweave
