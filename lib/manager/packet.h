// The management packets with which tables are read and written.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "fabric/sl2vl_tables.h"

namespace ibweave {

enum class Attribute : std::uint8_t {
    Lft,    // the modifier is a block's number, and the bytes are its ports
    Sl2Vl,  // the modifier is turn_modifier(), and the first bytes are the VL of each SL
};

using Bytes = std::array<std::uint8_t, kLidsPerBlock>;

struct Packet {
    Guid to{};
    Attribute what = Attribute::Lft;
    std::uint32_t modifier = 0;
    std::optional<Bytes> set{};  // nothing for a Get
};

// What the switch holds afterwards. Nothing if it refused or was silent, so a Set may or may not have landed.
using Reply = std::optional<Bytes>;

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
