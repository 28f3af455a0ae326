#pragma once

#include "fabric/error.h"

namespace ibweave {

// The fabric is not of the topology asked for. The message is the reason.
class Mismatch : public Error {
public:
    using Error::Error;
};

}  // namespace ibweave
