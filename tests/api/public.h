// The shared library through its public headers.
#pragma once

#include <gmock/gmock.h>

#include "ibweave/ibweave.h"
#include "process/process.h"

namespace ibweave::v1 {

using testing::ElementsAre;
using testing::HasSubstr;

// Any other exception fails the test.
inline std::string message_of(const std::function<void()>& call) {
    try {
        call();
    } catch (const Error& error) {
        return error.what();
    }
    return "(no error)";
}

}  // namespace ibweave::v1
