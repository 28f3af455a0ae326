// Faults of cabling in words.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fabric/names.h"
#include "topology/miscabling.h"

namespace ibweave {
namespace {

std::string far_port_name(const Fabric& fabric, ChannelId id) {
    return port_name(fabric, fabric.channels()[id].reverse);
}

// Of parallel cables, any may be the one meant.
std::string_view or_its_twin(const Fabric& fabric, ChannelId id) {
    const Channel& own = fabric.channels()[id];
    return std::ranges::count(fabric.ports(own.from), own.to, &Channel::to) > 1
               ? ", or another between the two,"
               : "";
}

std::string swap_line(const Fabric& fabric, const SwappedCables& swap) {
    const auto move = [&](ChannelId cable, ChannelId other) {
        return fmt::format("the one from {} to {}{} belongs in {}", port_name(fabric, cable),
                           far_port_name(fabric, cable), or_its_twin(fabric, cable),
                           far_port_name(fabric, other));
    };
    return fmt::format("two cables seem swapped (inferred from the rest of the fabric): {}; {}",
                       move(swap.first, swap.second), move(swap.second, swap.first));
}

std::string suspects_line(const Fabric& fabric, const std::set<CableId>& suspects) {
    std::vector<std::string> names;
    names.reserve(suspects.size());
    for (const CableId cable : suspects) names.push_back(cable_name(fabric, cable));
    return fmt::format(
        "two of these cables seem swapped (inferred from the rest of the fabric); check them against the "
        "cabling plan: {}",
        fmt::join(names, "; "));
}

std::string missing_line(const Fabric& fabric, const MissingCable& gap) {
    return fmt::format(
        "{} missing between {} and {} (inferred from the rest of the fabric); check it, unless "
        "that is by design",
        gap.count == 1 ? "a cable is" : fmt::format("{} cables are", gap.count), switch_name(fabric, gap.a),
        switch_name(fabric, gap.b));
}

std::string surplus_line(const Fabric& fabric, ChannelId id) {
    return fmt::format(
        "the cable from {} to {}{} is more than the topology calls for (inferred from the rest of the "
        "fabric); check that it is meant",
        port_name(fabric, id), far_port_name(fabric, id), or_its_twin(fabric, id));
}

}  // namespace

std::vector<std::string> describe_gaps(const Fabric& fabric, const Miscabling& miscabling) {
    std::multiset<SwitchPairs::value_type> repaired;
    for (const SwappedCables& swap : miscabling.swapped) {
        const Channel& first = fabric.channels()[swap.first];
        const Channel& second = fabric.channels()[swap.second];
        if (!swap.one_of_several)
            repaired.insert({pair_of(first.from, second.to), pair_of(second.from, first.to)});
    }
    std::vector<std::string> lines;
    for (MissingCable gap : miscabling.missing) {
        gap.count -= std::min<std::size_t>(gap.count, repaired.count(pair_of(gap.a, gap.b)));
        if (gap.count > 0) lines.push_back(missing_line(fabric, gap));
    }
    return lines;
}

std::vector<std::string> describe_misplaced(const Fabric& fabric, const Miscabling& miscabling) {
    std::vector<std::string> lines;
    std::set<CableId> swapped;
    std::set<CableId> suspects;
    for (const SwappedCables& swap : miscabling.swapped) {
        const Channel& first = fabric.channels()[swap.first];
        const Channel& second = fabric.channels()[swap.second];
        if (swap.one_of_several) {
            suspects.insert({first.cable, second.cable});
            continue;
        }
        lines.push_back(swap_line(fabric, swap));
        swapped.insert({first.cable, second.cable});
    }
    if (!suspects.empty()) lines.push_back(suspects_line(fabric, suspects));
    for (const ChannelId extra : miscabling.surplus) {
        if (!swapped.contains(fabric.channels()[extra].cable)) lines.push_back(surplus_line(fabric, extra));
    }
    for (const Channel& channel : fabric.channels()) {
        if (channel.to != channel.from || channel.port > channel.peer_port) continue;
        const Node& node = fabric.switch_node(channel.from);
        lines.push_back(fmt::format("{} is cabled to itself, {} to {}; the cable is not used and can go",
                                    node_name(node), port_words(node, channel.port),
                                    port_words(node, channel.peer_port)));
    }
    return lines;
}

}  // namespace ibweave
