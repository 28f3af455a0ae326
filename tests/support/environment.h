#pragma once

#include <cstdlib>
#include <string>

namespace ibweave {

inline unsigned from_environment(const char* name, unsigned otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::stoul(value) : otherwise;
}

}  // namespace ibweave
