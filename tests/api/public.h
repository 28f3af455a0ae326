// The shared library through its public headers.
#pragma once

#include <gmock/gmock.h>

#include "ibweave/ibweave.h"
#include "process/process.h"
#include "tests/support/refusal.h"

namespace ibweave::v1 {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr auto message_of = refusal<Error>;

}  // namespace ibweave::v1
