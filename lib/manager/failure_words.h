#pragma once

#include <exception>
#include <new>

namespace ibweave {

// For the log. It allocates nothing.
inline const char* reason_of(const std::exception& failure) {
    return dynamic_cast<const std::bad_alloc*>(&failure) != nullptr
               ? "out of memory; give opensm more, or lower --threads"
               : failure.what();
}

}  // namespace ibweave
