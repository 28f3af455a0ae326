// A generated fabric with faults, and the truth about them.
#pragma once

#include <map>
#include <set>

#include "base/shuffler.h"
#include "fabric/fabric.h"
#include "generators/generate.h"

namespace ibweave {

using GuidPair = std::pair<Guid, Guid>;
using GuidPairs = std::multiset<GuidPair>;

inline GuidPair guid_pair(const Fabric& fabric, SwitchId a, SwitchId b) {
    return std::minmax(fabric.switches()[a].guid, fabric.switches()[b].guid);
}

inline GuidPairs switch_cables(const Fabric& fabric) {
    GuidPairs pairs;
    for (const Channel& channel : fabric.channels()) {
        if (channel.joins_switches() && channel.from <= channel.to)
            pairs.insert(guid_pair(fabric, channel.from, channel.to));
    }
    return pairs;
}

class Tampered {
public:
    // Every switch gets free ports, so that a lack of them rules out no warning.
    Tampered(const std::string& spec, const Faults& faults, unsigned parallel = 1)
        : plan_(generate(spec, faults, {.parallel = parallel})),
          random_(faults.seed),
          top_lid_(raw(build().top_lid())) {
        for (NodeId id{0}; id < plan_.nodes.size(); ++id) {
            if (plan_.nodes[id].kind != NodeKind::Switch) continue;
            switches_.push_back(id);
            next_port_[id] = plan_.nodes[id].port_count + 1;
            plan_.nodes[id].port_count += kFreePorts;
        }
    }

    void add_cable() {
        const std::vector<unsigned> order = random_.permutation(switches_.size());
        plan_.cables.push_back({free_port(switches_[order[0]]), free_port(switches_[order[1]])});
    }

    // With a cable to each of that many switches.
    void add_spare(unsigned cables) { add_switch_on(switches_, cables); }

    // With hosts, under two switches that have hosts.
    void add_storage(unsigned hosts = 2) {
        const Fabric fabric = build();
        std::vector<NodeId> leaves;
        for (const Switch& each : fabric.switches()) {
            if (each.host_count > 0) leaves.push_back(each.node);
        }
        const NodeId storage = add_switch_on(leaves, 2);
        for (unsigned i = 0; i < hosts; ++i) add_host(storage);
    }

    void add_host() { add_host(switches_[random_.permutation(switches_.size())[0]]); }

    // Exchanges an end of two cables that join four switches.
    void swap_cables() {
        while (true) {
            const std::vector<CableId> order = random_.permutation<CableId>(plan_.cables.size());
            Cable& one = plan_.cables[order[0]];
            Cable& two = plan_.cables[order[1]];
            std::set<NodeId> ends{one.a.node, one.b.node, two.a.node, two.b.node};
            std::erase_if(ends, [&](NodeId id) { return !next_port_.contains(id); });
            if (ends.size() < 4) continue;
            std::swap(one.b, two.b);
            return;
        }
    }

    Fabric build() const { return Fabric(plan_); }

private:
    static constexpr unsigned kFreePorts = 8;

    void add_host(NodeId at) {
        plan_.cables.push_back({{add_node(NodeKind::Adapter, Port{1}), Port{1}}, free_port(at)});
    }

    NodeId add_switch_on(const std::vector<NodeId>& choices, unsigned cables) {
        const NodeId added = add_node(NodeKind::Switch, Port{0});
        next_port_[added] = 1;
        const std::vector<unsigned> order = random_.permutation(choices.size());
        for (unsigned i = 0; i < cables; ++i)
            plan_.cables.push_back({free_port(added), free_port(choices[order[i]])});
        return added;
    }

    NodeId add_node(NodeKind kind, Port port) {
        const NodeId id = plan_.nodes.next_id();
        const Guid guid{0x5000000 + id};
        plan_.nodes.push_back({.kind = kind,
                               .guid = guid,
                               .description = "stray",
                               .port_count = kFreePorts,
                               .addresses = {{port, guid, static_cast<Lid>(++top_lid_)}}});
        return id;
    }

    CableEnd free_port(NodeId id) { return {id, static_cast<Port>(next_port_[id]++)}; }

    FabricPlan plan_;
    Shuffler random_;
    unsigned top_lid_;
    std::vector<NodeId> switches_;
    std::map<NodeId, unsigned> next_port_;
};

}  // namespace ibweave
