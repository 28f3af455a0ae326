// How the library fails. Unless a call says otherwise, it throws Error on input that it cannot use,
// std::bad_alloc when memory runs out, and nothing else. It prints nothing, and never ends the program.
#pragma once

#include <stdexcept>

namespace ibweave::v1 {

// The message is printable ASCII, and names the switch, port or line, the rule broken and the remedy. Threads
// may share one.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace ibweave::v1

// Programs write ibweave::Error. The library's own sources have other types under such names.
#ifndef IBWEAVE_INTERNAL
namespace ibweave {
using namespace v1;
}
#endif
