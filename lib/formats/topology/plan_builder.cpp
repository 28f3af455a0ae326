#include "formats/topology/plan_builder.h"

#include <algorithm>

#include "base/counts.h"
#include "fabric/names.h"
#include "formats/topology/link_rates.h"

namespace ibweave {

NodeId PlanBuilder::add_node(const Node& node) {
    const auto [found, is_new] = by_guid_.try_emplace(node.guid, plan_.nodes.size());
    if (is_new) {
        if (plan_.nodes.size() == kMaxUnicastLid) {
            lines_.fail("more nodes than the limit of {} unicast LIDs; split the subnet", kMaxUnicastLid);
        }
        if (node.kind == NodeKind::Switch) count_switch();
        plan_.nodes.push_back(node);
        call(found->second, guid_text(node.guid));
    } else if (plan_.nodes[found->second].kind != node.kind) {
        lines_.fail("two nodes have GUID {}; give each its own", guid_text(node.guid));
    }
    return found->second;
}

NodeId PlanBuilder::add_new_node(const Node& node) {
    if (find(node.guid) != kNone)
        lines_.fail("a second node has GUID {}; keep one capture in a file", guid_text(node.guid));
    return add_node(node);
}

NodeId PlanBuilder::find(Guid guid) const {
    const auto found = by_guid_.find(guid);
    return found == by_guid_.end() ? NodeId{kNone} : found->second;
}

void PlanBuilder::count_switch() {
    if (++switch_count_ > kMaxSwitches)
        lines_.fail("more switches than the limit of {}; split the subnet", kMaxSwitches);
}

void PlanBuilder::make_switch(NodeId id) {
    Node& owner = plan_.nodes[id];
    if (owner.kind == NodeKind::Switch) return;
    count_switch();
    owner.kind = NodeKind::Switch;
    owner.addresses.resize(1);
    owner.addresses[0].port = Port{0};
}

void PlanBuilder::add_address(NodeId id, Port port, Guid guid, Number lid, unsigned lmc) {
    Node& owner = plan_.nodes[id];
    if (owner.kind == NodeKind::Switch) port = Port{0};
    const auto is_that_port = [&](const Address& address) { return address.port == port; };
    if (std::any_of(owner.addresses.begin(), owner.addresses.end(), is_that_port)) return;
    const bool has_lid = lid && *lid != 0 && *lid <= kMaxUnicastLid;
    owner.addresses.push_back({.port = port,
                               .guid = guid,
                               .lid = has_lid ? static_cast<Lid>(*lid) : kNoLid,
                               .lmc = static_cast<std::uint8_t>(has_lid ? lmc : 0)});
}

void PlanBuilder::label(CableEnd end, std::string_view text) {
    constexpr std::size_t kLongestLabel = 64;
    text = trimmed(text).substr(0, kLongestLabel);
    if (text.empty() || text == "N/A" || Scanner(text).only(&Scanner::decimal) == raw(end.port)) return;
    plan_.nodes[end.node].port_labels.try_emplace(end.port, text);
}

void PlanBuilder::add_half(HalfCable half) {
    const CableEnd near = half.near;
    const Node& owner = plan_.nodes[near.node];
    if (half.line == 0) half.line = lines_.number();
    capture_.xdr.add(half.rate);
    if (near.port == Port{0} || raw(near.port) > owner.port_count) {
        throw Error("{}: {} has ports 1 to {}, but a cable at port {}; correct one of the two",
                    lines_.place(half.line), node_name(owner), owner.port_count, raw(near.port));
    }
    if (const auto [found, is_new] = half_at_.try_emplace(key_of(near), halves_.size()); !is_new) {
        throw Error("{}: {} was described at line {} already; keep one capture in a file",
                    lines_.place(half.line), cable_end_name(plan_, near), halves_[found->second].half.line);
    }
    halves_.push_back({std::move(half)});
}

CableEnd PlanBuilder::far_end(const HalfCable& half) const {
    const auto found = named_.find(half.peer);
    if (found == named_.end()) return {};
    return found->second.port == kNoPort ? CableEnd{found->second.node, half.peer_port} : found->second;
}

const PlanBuilder::Told* PlanBuilder::half_at(CableEnd end) const {
    const auto found = half_at_.find(key_of(end));
    return found == half_at_.end() ? nullptr : &halves_[found->second];
}

bool PlanBuilder::has_whole_cable() const {
    return std::any_of(halves_.begin(), halves_.end(), [&](const Told& told) {
        const CableEnd far = far_end(told.half);
        return far.node != told.half.near.node && half_at(far) != nullptr;
    });
}

void PlanBuilder::refuse(const HalfCable& half, std::string_view cause) const {
    throw Error("{}: {} leads to {}{}, {}", lines_.place(half.line), cable_end_name(plan_, half.near),
                half.peer_port == Port{0} ? "" : fmt::format("port {} of ", raw(half.peer_port)),
                printable(half.peer), cause);
}

void PlanBuilder::add_cable(const Told& told, bool one_end_suffices) {
    const HalfCable& half = told.half;
    const bool is_implied = told.implied.node != kNone;
    Cable cable{.a = half.near,
                .b = is_implied ? told.implied : far_end(half),
                .rate = half.rate,
                .vls = half.vls,
                .active = half.active,
                .best = half.best};
    if (cable.a == cable.b) return loopbacks_.add(cable.a, half.line);
    if (const Told* other = half_at(cable.b)) {
        if (far_end(other->half) != cable.a) {
            refuse(half, fmt::format("but line {} cables that port elsewhere; correct one of the two",
                                     other->half.line));
        }
        if (key_of(cable.b) < key_of(cable.a)) return;
        cable.rate = common_rate(half.rate, other->half.rate);
        cable.vls = std::min(half.vls, other->half.vls);
        cable.active = half.active && other->half.active;
        if (other->half.best && other->half.best != other->half.rate) cable.best = other->half.best;
    } else if (!is_implied && (!one_end_suffices || cable.b.node == kNone)) {
        refuse(half,
               "which the file does not describe: it is truncated or incomplete; capture it again in full");
    }
    if (!cable.rate.is_known()) unknown_rates_.add(cable.a, half.line);
    if (!cable.active) inactive_links_.add(cable.a, half.line);
    plan_.cables.push_back(cable);
}

void PlanBuilder::Findings::add(CableEnd end, unsigned at) {
    if (count++ > 0) return;
    first = end;
    line = at;
}

void PlanBuilder::report(const Findings& findings, std::string_view one, std::string_view many,
                         std::string_view outcome) {
    if (findings.count == 0) return;
    lines_.warn_at(findings.line, fmt::format("{}, {}at {}; {}", counted(findings.count, one, many),
                                              findings.count > 1 ? "the first " : "",
                                              cable_end_name(plan_, findings.first), outcome));
}

FabricPlan PlanBuilder::finish(bool one_end_suffices) {
    std::vector<std::pair<std::uint64_t, std::size_t>> order(half_at_.begin(), half_at_.end());
    std::sort(order.begin(), order.end());
    for (const auto& [end, index] : order) add_cable(halves_[index], one_end_suffices);
    if (plan_.nodes.empty()) lines_.fail("the file describes no node: it is truncated; capture it again");
    if (halves_.empty()) lines_.warn("the file ends without any cable; it may be truncated");
    report(loopbacks_, "loopback plug", "loopback plugs", "a port that is cabled to itself is left out");
    report(silent_ports_, "port is up but has no peer", "ports are up but have no peer",
           "what did not answer there is left out, so capture again");
    report(inactive_links_, "link is not Active", "links are not Active",
           "no data passes until a subnet manager activates a link");
    report(unknown_rates_, "link has an unknown rate", "links have an unknown rate",
           "such a link is weighed by a guess, so capture with a newer tool for true figures");
    weigh_unknown_rates(plan_);
    return std::move(plan_);
}

}  // namespace ibweave
