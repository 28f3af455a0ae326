#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "formats/port_codes.h"
#include "formats/text/node_text.h"
#include "formats/topology/ibnetdiscover.h"

namespace ibweave {
namespace {

enum class Dialect { Ibnetdiscover, Ibsim };

class RecordWriter {
public:
    RecordWriter(const FabricPlan& plan, Dialect dialect)
        : plan_(plan), for_ibsim_(dialect == Dialect::Ibsim), cables_(plan.nodes.size()) {
        for (const Cable& cable : plan.cables) {
            cables_[cable.a.node][cable.a.port] = cable;
            Cable& turned = cables_[cable.b.node][cable.b.port] = cable;
            std::swap(turned.a, turned.b);
        }
    }

    bool is_cabled(NodeId id, Port port) const { return cables_[id].contains(port); }

    std::string record(NodeId id, Guid stated_guid) const {
        constexpr std::string_view kGuidKeys[]{"switchguid", "caguid", "rtguid"};
        constexpr std::string_view kKeywords[]{"Switch", "Ca", "Rt"};
        const Node& node = plan_.nodes[id];
        const bool is_switch = node.kind == NodeKind::Switch;
        const Address self = address_at(node, Port{0});
        std::string text = for_ibsim_ ? "" : remarks(id);
        if (node.system_guid != Guid{}) text += fmt::format("sysimgguid={:#x}\n", raw(node.system_guid));
        text += fmt::format("{}={:#x}", kGuidKeys[raw(node.kind)], raw(stated_guid));
        if (is_switch) text += fmt::format("({:x})", raw(self.guid));
        text += fmt::format("\n{}\t{} \"{}\"\t\t# \"{}\"", kKeywords[raw(node.kind)],
                            std::max(node.port_count, 1U), node_id(node), description(node, "\""));
        if (is_switch) text += fmt::format(" base port 0 lid {} lmc {}", raw(self.lid), self.lmc);
        text += '\n';
        for (const auto& [port, cable] : cables_[id]) text += port_line(cable);
        return text + '\n';
    }

private:
    // What the format has no place for. Other readers pass over comments between nodes.
    std::string remarks(NodeId id) const {
        std::string text;
        for (const auto& [port, label] : plan_.nodes[id].port_labels)
            text += fmt::format("# port {}: label \"{}\"\n", raw(port), one_line(label));
        for (const auto& [port, cable] : cables_[id]) {
            if (!cable.active) text += fmt::format("# port {}: not Active\n", raw(port));
            if (cable.rate.is_known()) continue;
            text +=
                fmt::format("# port {}: weighed as {}\n", raw(port), speed_name(cable.rate.counted_speed()));
        }
        return text;
    }

    // ibsim ends a description at its first quote, and takes any '=' in a port's line for an option.
    std::string description(const Node& node, std::string_view unsafe_for_ibsim) const {
        return one_line_description(node, for_ibsim_ ? unsafe_for_ibsim : "", "':");
    }

    std::string port_text(CableEnd end) const {
        const Node& node = plan_.nodes[end.node];
        if (node.kind == NodeKind::Switch) return fmt::format("[{}]", raw(end.port));
        return fmt::format("[{}]({:x}) ", raw(end.port), raw(address_at(node, end.port).guid));
    }

    std::string port_line(const Cable& cable) const {
        const Node& node = plan_.nodes[cable.a.node];
        const Node& peer = plan_.nodes[cable.b.node];
        std::string text =
            fmt::format("{}\t\"{}\"{}\t\t# ", port_text(cable.a), node_id(peer), port_text(cable.b));
        if (node.kind != NodeKind::Switch) {
            const Address own = address_at(node, cable.a.port);
            text += fmt::format("lid {} lmc {} ", raw(own.lid), own.lmc);
        }
        text += fmt::format("\"{}\" lid {} {}", description(peer, "\"="),
                            raw(address_at(peer, cable.b.port).lid), cable.rate.name());
        // At a router's port, ibsim reads only the options.
        const bool needs_options = for_ibsim_ && node.kind == NodeKind::Router;
        if (!for_ibsim_ || needs_options || cable.vls != Cable{}.vls) {
            text += fmt::format(" s={} w={} v={}", speed_code(cable.rate.counted_speed()),
                                width_code(cable.rate.width), vls_code(cable.vls));
        }
        if (needs_options) text += fmt::format(" e={}", extended_speed_code(cable.rate.speed));
        return text + '\n';
    }

    const FabricPlan& plan_;
    bool for_ibsim_;
    std::vector<std::map<Port, Cable>> cables_;  // by node, with that node as end `a`
};

FabricPlan slowed_for_ibsim(FabricPlan plan) {
    std::map<SignallingRate, SignallingRate, std::greater<>> slowed;
    for (const Cable& cable : plan.cables) slowed[cable.rate.counted_speed()];
    SignallingRate ceiling = SignallingRate::Hdr;
    for (auto& [speed, result] : slowed) {
        result = std::min(speed, ceiling);
        ceiling = static_cast<SignallingRate>(std::max(raw(result) - 1, 0));
    }
    for (Cable& cable : plan.cables) cable.rate = {cable.rate.width, slowed[cable.rate.counted_speed()]};
    return plan;
}

// The node GUIDs from which ibsim derives the plan's port GUIDs, which are what tables are matched by.
std::vector<Guid> ibsim_node_guids(const FabricPlan& plan) {
    std::set<std::uint64_t> taken;
    for (const Node& node : plan.nodes) {
        if (node.kind == NodeKind::Switch) taken.insert(raw(node.guid));
    }
    std::vector<Guid> guids;
    for (const Node& node : plan.nodes) {
        std::uint64_t guid = raw(node.guid);
        if (node.kind != NodeKind::Switch) {
            if (!node.addresses.empty()) guid = raw(node.addresses[0].guid) - raw(node.addresses[0].port);
            while (!taken.insert(guid).second) guid += std::uint64_t{1} << 32;
        }
        guids.push_back(Guid{guid});
    }
    return guids;
}

}  // namespace

std::string node_id(const Node& node) {
    return fmt::format("{}-{:016x}", "SHR"[raw(node.kind)], raw(node.guid));
}

std::string ibnetdiscover_text(const FabricPlan& plan) {
    const RecordWriter writer(plan, Dialect::Ibnetdiscover);
    std::string text = "#\n# Topology file: generated by ibweave\n#\n\n";
    for (NodeId id{0}; id < plan.nodes.size(); ++id) text += writer.record(id, plan.nodes[id].guid);
    return text;
}

std::string ibsim_text(const FabricPlan& plan) {
    const FabricPlan slowed = slowed_for_ibsim(plan);
    const RecordWriter writer(slowed, Dialect::Ibsim);
    std::vector<NodeId> order(plan.nodes.size());
    std::iota(order.begin(), order.end(), NodeId{0});
    const auto manager = std::find_if(order.begin(), order.end(), [&](NodeId id) {
        const Node& node = plan.nodes[id];
        return node.kind == NodeKind::Adapter && writer.is_cabled(id, Port{1});
    });
    if (manager != order.end()) std::rotate(order.begin(), manager, manager + 1);
    // FDR10 is a vendor's extension, which OpenSM asks only that vendor's devices about.
    const bool has_fdr10 = std::any_of(slowed.cables.begin(), slowed.cables.end(), [](const Cable& cable) {
        return cable.rate.speed == SignallingRate::Fdr10;
    });
    const std::vector<Guid> guids = ibsim_node_guids(plan);
    std::string text;
    for (const NodeId id : order) {
        if (has_fdr10) text += "vendid=0x2c9\ndevid=0xc738\n";
        text += writer.record(id, guids[id]);
    }
    return text;
}

}  // namespace ibweave
