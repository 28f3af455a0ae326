#include "manager/drain_mark.h"

#include <algorithm>
#include <span>

namespace ibweave {
namespace {

// Any switch can store these, and no table has them: port 0 is for the switch's own LIDs, which are adjacent.
constexpr std::array<std::uint8_t, 4> kSignature{0, raw(kNoPort), 0, 0};

}  // namespace

// The far ends of the cables list the ports that do not fit.
Bytes drain_mark(const std::vector<Port>& ports) {
    Bytes block;
    block.fill(raw(kNoPort));
    if (ports.empty()) return block;
    std::ranges::copy(kSignature, block.begin());
    for (std::size_t i = 0; i < std::min(ports.size(), block.size() - kSignature.size()); ++i)
        block[kSignature.size() + i] = raw(ports[i]);
    return block;
}

std::vector<Port> ports_marked_in(const Bytes& block) {
    std::vector<Port> ports;
    if (!std::ranges::equal(std::span(block).first(kSignature.size()), kSignature)) return ports;
    for (const std::uint8_t port : std::span(block).subspan(kSignature.size())) {
        if (port != raw(kNoPort)) ports.push_back(static_cast<Port>(port));
    }
    return ports;
}

}  // namespace ibweave
