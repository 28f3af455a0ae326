// InfiniBand's identifiers as distinct types, the dense indices into a Fabric, and the limits on both.
#pragma once

#include <cstdint>
#include <type_traits>

#include "base/index.h"

namespace ibweave {

enum class Guid : std::uint64_t {};
enum class Lid : std::uint16_t {};
enum class Port : std::uint8_t {};
enum class Sl : std::uint8_t {};
enum class Vl : std::uint8_t {};

template <class Id>
constexpr std::underlying_type_t<Id> raw(Id id) {
    return static_cast<std::underlying_type_t<Id>>(id);
}

using NodeId = Index<struct NodeTag>;
using CableId = Index<struct CableTag>;
using SwitchId = Index<struct SwitchTag>;
using ChannelId = Index<struct ChannelTag>;
using EndpointId = Index<struct EndpointTag>;

inline constexpr Lid kNoLid{0};
inline constexpr Port kNoPort{255};
inline constexpr Vl kDropVl{15};

inline constexpr unsigned kMaxUnicastLid = 0xBFFF;
inline constexpr unsigned kFirstMulticastLid = 0xC000;
inline constexpr unsigned kLidsPerBlock = 64;
inline constexpr unsigned kMaxLmc = 7;
inline constexpr unsigned kMaxPorts = 254;
inline constexpr unsigned kMaxHops = 64;  // cables on a path, the two to the hosts included
inline constexpr unsigned kMaxSwitches = 8192;
inline constexpr unsigned kSlCount = 16;
inline constexpr unsigned kMaxDataVls = 15;

}  // namespace ibweave
