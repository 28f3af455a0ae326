// The subnet as libibnetdisc finds it, with what it missed asked for again.
#pragma once

#include <infiniband/ibnetdisc.h>

#include <map>
#include <memory>

#include "live/smp_port.h"

namespace ibweave {

class Discovery {
public:
    // Throws Error when the local port cannot be used.
    explicit Discovery(const SnapshotOptions& options);

    // Warns of loopback plugs, which it leaves out, and of links that are not Active.
    FabricPlan plan(Warnings& warnings) const;

    // Nodes are by the plan's index. Null if the port has not told.
    const Attribute* port_info(NodeId id, Port port) const;
    // Whether the port is up, and nothing answered through it.
    bool leads_to_silence(NodeId id, Port port) const;
    Target target(NodeId id, Port port) const;
    // The entries in the P_Key table of each of an adapter's ports.
    unsigned pkey_capacity(NodeId id) const {
        return mad_get_field(nodes_[id]->info, 0, IB_NODE_PARTITION_CAP_F);
    }

private:
    void discover(const SnapshotOptions& options, Guid local_port);
    // Returns whether a node has answered that discovery did not reach.
    bool ask_again(const SmpPort& smp);
    const ibnd_port_t* peer_of(NodeId id, Port port) const;
    Node node_of(NodeId id) const;
    Cable cable_between(CableEnd a, CableEnd b) const;

    std::unique_ptr<ibnd_fabric_t, decltype(&ibnd_destroy_fabric)> fabric_{nullptr, ibnd_destroy_fabric};
    ListBy<NodeId, ibnd_node_t*> nodes_;  // in order of GUID
    std::map<std::pair<NodeId, Port>, Attribute> port_infos_;
};

}  // namespace ibweave
