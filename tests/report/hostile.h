#pragma once

#include <string>

#include "tests/support/sketch.h"

namespace ibweave::report {

inline constexpr const char* kHostileSwitch =
    "</title></svg><script>pwned=1</script>'\"><img src=x onerror=pwned=1>";
inline constexpr const char* kHostileHost = "a,b\nSwitchName=x \\N\" &amp; \x1b\xff\" onclick=\"pwned=1\\";

// A ring of five with one more switch, which has a hostile name and a host with another.
inline Fabric hostile_fabric() {
    return Sketch::ring(5, 1)
        .cable("R0", kHostileSwitch)
        .adapter(kHostileHost, kHostileSwitch)
        .adapter("good1 HCA-1", kHostileSwitch)
        .build();
}

}  // namespace ibweave::report
