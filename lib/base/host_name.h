#pragma once

#include <sys/utsname.h>

#include <string>

#include "base/printable.h"

namespace ibweave {

inline std::string host_name() {
    utsname names{};
    uname(&names);
    return printable(names.nodename);
}

}  // namespace ibweave
