// A part that is kept out of use. It is held by GUIDs and ports, so it stays drained while it is down, and so
// does whatever takes its place.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "fabric/sides.h"
#include "formats/lists/part_list.h"
#include "inputs/stored_state.h"

namespace ibweave {

struct Drain {
    enum class Source : std::uint8_t { Command, File, Tables };
    // A cable as it was when the part was drained.
    struct Place {
        PortKey near{}, far{};
        double gbps = 0;
        bool joins_switches = false;
        bool operator==(const Place&) const = default;
    };

    static Drain of(const Fabric& fabric, const Part& part, Source source, std::string words);

    // Those that are plugged in now, each as the channel at one of its switches.
    std::vector<ChannelId> channels_in(const Fabric& fabric) const;
    // The same switch, or a cable at the same port.
    bool is_same_part(const Drain& other) const;

    std::string name{};
    Source source = Source::Command;
    std::string words{};   // that named it: an argument, or a line of the file
    std::string reason{};  // the operator's
    std::optional<Guid> whole_switch{};
    std::vector<Place> places{};
    bool is_clear = false;  // the switches have acknowledged tables that keep off it

    bool operator==(const Drain&) const = default;
};

inline constexpr std::array kDrainSources{"command", "file", "tables"};

// What outlasts a restart.
struct DrainRecord {
    std::vector<Drain> drains{};
    // The lower ends of the cables that may carry no route, and yet are not drained. They ascend.
    std::vector<PortKey> spare{};

    bool operator==(const DrainRecord&) const = default;
};

std::string drain_record_text(const DrainRecord& record);
// A damaged file gives an empty record, and a warning.
DrainRecord drain_record_in(const StateFile& file, Warnings& warnings);

// kNone unless the fabric has that switch, with a cable at that port.
ChannelId cabled_channel(const Fabric& fabric, const PortKey& end);
// In either direction.
bool has_cable_of(const Fabric& fabric, const std::vector<ChannelId>& channels, ChannelId id);
PortKey key_of(const Fabric& fabric, ChannelId channel);
// With the same indices, and the cables of these parts unhealthy.
Fabric with_drained(const Fabric& fabric, const std::vector<Drain>& drains);

}  // namespace ibweave
