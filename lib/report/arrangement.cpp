#include "report/arrangement.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>

namespace ibweave::report {

std::vector<Trunk> find_trunks(const Fabric& fabric) {
    std::map<std::pair<SwitchId, SwitchId>, std::vector<ChannelId>> by_ends;
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& channel = fabric.channels()[id];
        if (channel.joins_switches() && id < channel.reverse)
            by_ends[{channel.from, channel.to}].push_back(id);
    }
    std::vector<Trunk> trunks;
    trunks.reserve(by_ends.size());
    for (auto& [ends, channels] : by_ends) trunks.push_back({ends.first, ends.second, std::move(channels)});
    return trunks;
}

Neighbours find_neighbours(const Fabric& fabric) {
    Neighbours neighbours(fabric.switches().size());
    for (const Trunk& trunk : find_trunks(fabric)) {
        if (trunk.a == trunk.b) continue;
        neighbours[trunk.a].push_back(trunk.b);
        neighbours[trunk.b].push_back(trunk.a);
    }
    return neighbours;
}

std::string without_model(std::string_view description) {
    if (!description.starts_with("MF0;")) return std::string(description);
    if (description.ends_with("/U1")) description.remove_suffix(3);
    std::string name(description.substr(4));
    if (const std::size_t model = name.find(':'); model != std::string::npos) {
        name.erase(model, name.find('/', model) - model);
    }
    return name;
}

bool in_name_order(const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
}

std::vector<SwitchId> switches_by_name(const Fabric& fabric) {
    std::vector<SwitchId> order(fabric.switches().size());
    std::iota(order.begin(), order.end(), SwitchId{0});
    std::stable_sort(order.begin(), order.end(), [&](SwitchId a, SwitchId b) {
        return in_name_order(fabric.switch_node(a).description, fabric.switch_node(b).description);
    });
    return order;
}

unsigned top_level(const Shape& shape) {
    return shape.level.empty() ? 0 : *std::max_element(shape.level.begin(), shape.level.end());
}

std::vector<unsigned> pieces_within(const Fabric& fabric, const Shape& shape, unsigned lowest,
                                    unsigned highest) {
    std::vector<unsigned> piece(fabric.switches().size(), kNone);
    unsigned piece_count = 0;
    std::vector<SwitchId> pending;
    const auto reach = [&](SwitchId id) {
        if (piece[id] != kNone || shape.level[id] < lowest || shape.level[id] > highest) return;
        piece[id] = piece_count;
        pending.push_back(id);
    };
    for (const SwitchId start : switches_by_name(fabric)) {
        reach(start);
        if (pending.empty()) continue;
        while (!pending.empty()) {
            const SwitchId at = pending.back();
            pending.pop_back();
            for (const Channel& channel : fabric.ports(at)) {
                if (channel.joins_switches()) reach(channel.to);
            }
        }
        ++piece_count;
    }
    return piece;
}

}  // namespace ibweave::report
