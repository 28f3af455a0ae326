#include "plugin/multicast_trees.h"

#include <algorithm>
#include <utility>

#include "analysis/verify/multicast_check.h"
#include "plugin/switch_tables.h"

namespace ibweave {
namespace {

std::vector<EndpointId> members_of(const Fabric& fabric, osm_mgrp_box_t& group) {
    std::vector<EndpointId> members;
    for (cl_list_item_t* item = cl_qlist_head(&group.mgrp_list); item != cl_qlist_end(&group.mgrp_list);
         item = cl_qlist_next(item)) {
        const auto* joined = reinterpret_cast<const osm_mgrp_t*>(reinterpret_cast<const char*>(item) -
                                                                 offsetof(osm_mgrp_t, list_item));
        for (const osm_mcm_port_t* member : items_of<osm_mcm_port_t>(joined->mcm_port_tbl)) {
            const EndpointId id = fabric.find_endpoint(guid_from(member->port->guid));
            if (id != kNone) members.push_back(id);
        }
    }
    return members;
}

}  // namespace

void MulticastTrees::adopt(std::shared_ptr<const RoutedFabric> routed, Growth growth) {
    if (routed_ && routed_ != routed && !trees_.empty()) {
        const FabricMatch is(routed_->fabric, routed->fabric);
        for (auto& [group, ports] : trees_) {
            for (ChannelId& port : ports) port = is.ports[port];
            std::erase_if(ports, [&](ChannelId id) {
                return id == kNone || (routed->fabric.channels()[id].cable == kNone &&
                                       routed->fabric.channels()[id].endpoint == kNone);
            });
        }
    }
    routed_ = std::move(routed);
    growth_ = growth;
    turns_.reset();
}

void MulticastTrees::forget() {
    trees_.clear();
    are_known_ = false;
}

void MulticastTrees::note_all_built(const osm_subn_t& subnet) {
    std::erase_if(trees_, [&](const auto& tree) {
        return osm_get_mbox_by_mlid(&subnet, cl_hton16(raw(tree.first))) == nullptr;
    });
    are_known_ = true;
}

bool MulticastTrees::must_be_cut() const {
    const auto is_in_the_way = [&](ChannelId id) {
        return routed_->fabric.channels()[id].joins_switches() &&
               (growth_ == Growth::Cleared || !routed_->routing.backbone.has(routed_->fabric, id));
    };
    return !are_known_ || std::ranges::any_of(trees_, [&](const auto& tree) {
        return std::ranges::any_of(tree.second, is_in_the_way);
    });
}

void MulticastTrees::admit(Lid group, const std::vector<EndpointId>& members, std::vector<ChannelId>& ports) {
    const std::vector<ChannelId> tree = routed_->routing.backbone.ports_for(routed_->fabric, members);
    if (tree.size() < 2) return;
    if (!turns_) turns_ = *routed_->routing.verdict.turns;
    const TrafficVerdict verdict = admit_multicast(routed_->fabric, *turns_, group, tree);
    if (!verdict.sound()) {
        throw Error("the tree of group {:#x} failed its check: {}; use the engine updown", raw(group),
                    verdict.problems.empty() ? "it would close a credit loop" : verdict.problems.front());
    }
    ports.insert(ports.end(), tree.begin(), tree.end());
}

void MulticastTrees::build(osm_opensm_t& osm, osm_mgrp_box_t& group) {
    osm_purge_mtree(&osm.sm, &group);
    if (!routed_) throw Error("no unicast tables are installed; see the refusal above");
    const Fabric& fabric = routed_->fabric;
    const auto lid = static_cast<Lid>(group.mlid);
    const std::vector<ChannelId> before = std::exchange(trees_[lid], {});

    const std::vector<EndpointId> members = members_of(fabric, group);
    std::vector<ChannelId> ports;
    if (routed_->is_refused) {
        for (const auto& joined : routed_->routing.backbone.split(fabric, members)) admit(lid, joined, ports);
        std::ranges::sort(ports);
    } else {
        admit(lid, members, ports);
    }
    std::erase_if(ports, [&](ChannelId id) {
        if (growth_ == Growth::Any) return false;
        return !std::ranges::binary_search(before, id) ||
               (growth_ == Growth::Cleared && fabric.channels()[id].joins_switches());
    });
    write_multicast_tree(osm, fabric, lid, ports);
    trees_[lid] = std::move(ports);
}

}  // namespace ibweave
