// The management packets with which tables are read and written, and ports are asked.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "fabric/sl2vl_tables.h"

namespace ibweave {

enum class Attribute : std::uint8_t {
    Lft,        // the modifier is a block's number, and the bytes are its ports
    Sl2Vl,      // the modifier is turn_modifier(), and the first bytes are the VL of each SL
    PortState,  // only to be read: the modifier is a port, and the first byte is 1 if that is Active
};

using Bytes = std::array<std::uint8_t, kLidsPerBlock>;

// The port to leave by at each switch, from the subnet manager's own.
using DirectedPath = std::vector<Port>;

struct Packet {
    Guid to{};
    Attribute what = Attribute::Lft;
    std::uint32_t modifier = 0;
    std::optional<Bytes> set{};          // nothing for a Get
    std::optional<DirectedPath> path{};  // nothing for that of the last discovery
};

// After silence a Set may or may not have landed. The same holds after a refusal, which may answer a retry.
struct Reply {
    enum class Kind : std::uint8_t { Silent, Refused, Data };

    static Reply with(const Bytes& bytes) { return {Kind::Data, bytes}; }
    bool has_data() const { return kind == Kind::Data; }

    Kind kind = Kind::Silent;
    Bytes bytes{};  // what the switch holds afterwards
};

constexpr std::uint32_t turn_modifier(Port in, Port out) {
    return std::uint32_t{raw(in)} << 8 | raw(out);
}
constexpr Port input_of(std::uint32_t modifier) {
    return static_cast<Port>(modifier >> 8);
}
constexpr Port output_of(std::uint32_t modifier) {
    return static_cast<Port>(modifier & 0xFF);
}

inline Bytes bytes_of(Sl2VlMap map) {
    Bytes bytes{};
    for (unsigned sl = 0; sl < kSlCount; ++sl) bytes[sl] = raw(map.vl(static_cast<Sl>(sl)));
    return bytes;
}

inline Sl2VlMap map_of(const Bytes& bytes) {
    Sl2VlMap map;
    for (unsigned sl = 0; sl < kSlCount; ++sl) map.set(static_cast<Sl>(sl), static_cast<Vl>(bytes[sl] & 15));
    return map;
}

}  // namespace ibweave
