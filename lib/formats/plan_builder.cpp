#include "formats/plan_builder.h"

#include <algorithm>

#include "fabric/names.h"

namespace ibweave {

NodeId PlanBuilder::add_node(const Node& node) {
    const auto [found, is_new] = by_guid_.emplace(node.guid, plan_.nodes.size());
    if (is_new) {
        if (plan_.nodes.size() == kMaxUnicastLid) {
            lines_.fail("more nodes than the limit of {} unicast LIDs; split the subnet", kMaxUnicastLid);
        }
        plan_.nodes.push_back(node);
        call(found->second, guid_text(node.guid));
    } else if (plan_.nodes[found->second].kind != node.kind) {
        lines_.fail("two nodes have GUID {}; give each its own", guid_text(node.guid));
    }
    return found->second;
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

void PlanBuilder::add_half(HalfCable half) {
    const CableEnd near = half.near;
    const Node& owner = plan_.nodes[near.node];
    if (near.port == Port{0} || raw(near.port) > owner.port_count) {
        lines_.fail("{} has ports 1 to {}, but a cable at port {}; correct one of the two", node_name(owner),
                    owner.port_count, raw(near.port));
    }
    const auto [found, is_new] = halves_.insert({{near.node, near.port}, {std::move(half), lines_.number()}});
    if (!is_new) {
        lines_.fail("{} port {} was described at line {} already; keep one capture in a file",
                    node_name(owner), raw(near.port), found->second.line);
    }
}

const PlanBuilder::Told* PlanBuilder::other_half(const HalfCable& half) const {
    const auto peer = named_.find(half.peer);
    const auto found = peer == named_.end() ? halves_.end() : halves_.find({peer->second, half.peer_port});
    return found == halves_.end() ? nullptr : &found->second;
}

bool PlanBuilder::has_whole_cable() const {
    return std::any_of(halves_.begin(), halves_.end(),
                       [&](const auto& entry) { return other_half(entry.second.half) != nullptr; });
}

void PlanBuilder::refuse(const Told& told, std::string_view cause) const {
    const HalfCable& half = told.half;
    throw Error("{}:{}: {} port {} leads to port {} of {}, {}", lines_.name(), told.line,
                node_name(plan_.nodes[half.near.node]), raw(half.near.port), raw(half.peer_port),
                printable(half.peer), cause);
}

FabricPlan PlanBuilder::finish(bool one_end_suffices) {
    for (const auto& [end, told] : halves_) {
        const HalfCable& half = told.half;
        Cable cable{.a = half.near, .rate = half.rate, .vls = half.vls};
        if (const Told* other = other_half(half)) {
            if (other == &told) refuse(told, "which is the same port; correct the line");
            if (other_half(other->half) != &told) {
                refuse(told, fmt::format("but line {} cables that port elsewhere; correct one of the two",
                                         other->line));
            }
            cable.b = other->half.near;
            if (std::pair(cable.b.node, cable.b.port) < end) continue;
            cable.rate = {std::min(half.rate.width, other->half.rate.width),
                          std::min(half.rate.speed, other->half.rate.speed)};
            cable.vls = std::min(half.vls, other->half.vls);
        } else if (one_end_suffices && named_.contains(half.peer)) {
            cable.b = {named_[half.peer], half.peer_port};
        } else {
            refuse(
                told,
                "which the file does not describe: it is truncated or incomplete; capture it again in full");
        }
        plan_.cables.push_back(cable);
    }
    if (plan_.nodes.empty())
        throw Error("{} describes no node: it is truncated; capture it again", lines_.name());
    if (plan_.cables.empty()) lines_.warn("the file ends without any cable; it may be truncated");
    return std::move(plan_);
}

std::optional<LinkRate> scan_named_rate(Scanner& text) {
    Scanner ahead = text;
    const std::uint64_t width = ahead.decimal().value_or(0);
    if (width == 0 || width > 12 || !ahead.eat("x")) return std::nullopt;
    const std::optional<SignallingRate> speed = speed_named(ahead.word());
    text = ahead;
    if (!speed) return std::nullopt;
    return LinkRate{static_cast<std::uint8_t>(width), *speed};
}

SignallingRate scan_signalling_rate(Scanner text) {
    if (Scanner(text).seek("fdr10")) return SignallingRate::Fdr10;
    using enum SignallingRate;
    const std::pair<unsigned, SignallingRate> steps[]{{200, Xdr}, {100, Ndr}, {50, Hdr}, {25, Edr},
                                                      {14, Fdr},  {10, Qdr},  {5, Ddr}};
    const std::uint64_t gbps = text.decimal().value_or(0);
    for (const auto& [least, speed] : steps) {
        if (gbps >= least) return speed;
    }
    return Sdr;
}

}  // namespace ibweave
