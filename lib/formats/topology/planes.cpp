#include "formats/topology/planes.h"

#include "fabric/names.h"

namespace ibweave {

PlanesError::PlanesError(std::string_view place, std::string_view sign)
    : Error(
          "{}: the fabric has several planes in each cable, as XDR does: {}. ibweave neither routes nor "
          "checks planes; leave this fabric to NVIDIA's subnet manager",
          place, sign) {}

void XdrTally::refuse_planes(std::string_view file) const {
    if (shows_planes()) throw PlanesError(file, "most of its XDR links are narrower than 4x");
}

void refuse_planes(const FabricPlan& plan, const std::string& file) {
    XdrTally xdr;
    for (const Cable& cable : plan.cables) xdr.add(cable.rate);
    xdr.refuse_planes(file);
    std::vector<bool> is_taken(kMaxUnicastLid + 1);
    for (const Node& node : plan.nodes) {
        if (node.kind == NodeKind::Switch) continue;
        for (const Address& address : node.addresses) {
            const bool shares_lid = address.lid != kNoLid && is_taken[raw(address.lid)];
            const bool shares_guid =
                &address != node.addresses.data() && address.guid == node.addresses[0].guid;
            is_taken[raw(address.lid)] = true;
            // Any one of these signs alone can be a mere fault.
            if (xdr.any() + shares_lid + shares_guid < 2) continue;
            throw PlanesError(file, fmt::format("port {} of {} shares its address with another",
                                                raw(address.port), node_name(node)));
        }
    }
}

}  // namespace ibweave
