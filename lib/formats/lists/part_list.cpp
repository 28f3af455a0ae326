#include "formats/lists/part_list.h"

#include <set>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/naming.h"

namespace ibweave {
namespace {

SwitchId only_switch(const Fabric& fabric, const std::vector<EndpointId>& found) {
    if (found.size() > 1) {
        throw Error("{} and {} have the same description, or start it alike; name the switch by its GUID",
                    switch_name(fabric, fabric.endpoints()[found[0]].at),
                    switch_name(fabric, fabric.endpoints()[found[1]].at));
    }
    return fabric.endpoints()[found.at(0)].at;
}

Part cable_part(const Fabric& fabric, SwitchId at, std::uint64_t port) {
    const unsigned port_count = fabric.switches()[at].port_count;
    if (port == 0 || port > port_count) {
        throw Error("{} has ports 1 to {}, not {}; correct the port", switch_name(fabric, at), port_count,
                    port);
    }
    const ChannelId channel = fabric.channel_id(at, static_cast<Port>(port));
    if (fabric.channels()[channel].cable == kNone) {
        throw Error("{} has no cable; name a port that has one", port_name(fabric, channel));
    }
    return {at, static_cast<Port>(port)};
}

// Empty when no switch is called that.
std::optional<Part> part_called(const Names& names, std::string_view text) {
    // A description may itself end in something like a port, so the whole text goes first.
    if (const std::vector<EndpointId> whole = names.find(text); !whole.empty())
        return Part{only_switch(names.fabric(), whole)};
    const NamedPort named = names.find_port(text);
    if (named.node.empty()) return std::nullopt;
    return cable_part(names.fabric(), only_switch(names.fabric(), named.node), named.port);
}

Part need_part(const Names& names, std::string_view text) {
    if (const std::optional<Part> part = part_called(names, text)) return *part;
    throw Error(
        "\"{}\" names no switch of the fabric; give a description, GUID or LID, with :PORT or :LABEL for a "
        "cable",
        printable(text));
}

// Descriptions may hold '#' too, so a comment starts at the last one that leaves the name of a part.
Part part_before_comment(const Names& names, std::string_view line) {
    constexpr std::size_t kLongestPart = 256;
    line = line.substr(0, kLongestPart);
    for (std::size_t mark = line.rfind('#'); mark != std::string_view::npos; mark = line.rfind('#')) {
        if (const std::optional<Part> part = part_called(names, line)) return *part;
        line = trimmed(line.substr(0, mark));
    }
    return need_part(names, line);
}

}  // namespace

Part find_part(const Fabric& fabric, std::string_view text) {
    return need_part(Names(fabric, Names::Among::Switches), text);
}

std::vector<Part> parts_in(const ListFile& list, const Fabric& fabric, Warnings& warnings) {
    // This runs inside the subnet manager.
    constexpr unsigned kMaxListedParts = 16384;
    const Names names(fabric, Names::Among::Switches);
    std::vector<Part> parts;
    std::set<std::pair<SwitchId, std::optional<Port>>> seen;
    LineWarnings faults(list.source, warnings);
    unsigned count = 0;
    list.for_each_line([&](unsigned number, std::string_view line) {
        if (++count > kMaxListedParts) {
            throw Error("{}:{}: more parts than the limit of {}; list whole switches instead of their cables",
                        list.source, number, kMaxListedParts);
        }
        try {
            const Part part = part_before_comment(names, line);
            if (seen.emplace(part.at, part.port).second) parts.push_back(part);
        } catch (const Error& error) {
            faults.add(number, fmt::format("{} (the line is left out)", error.what()));
        }
    });
    return parts;
}

}  // namespace ibweave
