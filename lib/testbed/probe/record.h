// The file in which the probe hands a finished sweep to `ibweave try`. Both come from one build, so the
// structures are written as they lie in memory:
//
//     SweepRecord
//     a BlockRecord for each block that was acknowledged since the first trap
//     for each node:  NodeRecord, then for each port from 0: PortRecord, and with qos: ArbitrationRecord
//                     and one SL2VL table for each input port (one in all for an adapter); last, a
//                     switch's LFT
//     PathSlRecord and a row of SLs, for each source LID that is handed any SL but 0, to the end of the file
#pragma once

#include <array>
#include <chrono>
#include <cstdint>

namespace ibweave::probe {

inline constexpr const char* kRecordFile = "sweep.record";
inline constexpr const char* kRecordedLine = "ibweave_probe: sweep recorded";
inline constexpr const char* kTrapLine = "ibweave_probe: a link has changed";
inline constexpr std::uint32_t kLayoutVersion = 3;

struct SweepRecord {
    std::uint32_t version = kLayoutVersion;
    std::uint32_t node_count = 0;
    std::uint32_t lid_count = 0;  // the length of each LFT and of each row of SLs
    bool qos = false;
    double engine_seconds = 0;
    std::uint64_t block_count = 0;
};

struct BlockRecord {
    std::chrono::steady_clock::time_point time;  // that clock is the same in all processes
    std::uint64_t guid = 0;
    std::uint32_t number = 0;
    std::array<std::uint8_t, 64> ports{};
};

struct NodeRecord {
    std::uint64_t guid = 0;
    std::uint8_t port_count = 0;
    bool is_switch = false;
};

struct PortRecord {
    std::uint64_t peer_node = 0;  // its GUID; 0 without a link
    std::uint16_t lid = 0;
    std::uint8_t lmc = 0;
    std::uint8_t vls_code = 0;  // OperVLs as PortInfo has it
};

struct ArbitrationRecord {
    using Entry = std::array<std::uint8_t, 2>;  // VL and weight
    std::array<Entry, 64> low{};
    std::array<Entry, 64> high{};
    std::uint8_t high_limit = 0;
};

using Sl2VlRecord = std::array<std::uint8_t, 16>;

struct PathSlRecord {
    std::uint16_t source = 0;
};

}  // namespace ibweave::probe
