#include "plugin/glance.h"

#include <opensm/osm_remote_sm.h>

#include <memory>

#include "fabric/names.h"

namespace ibweave {

std::optional<Glance> glance_at(osm_opensm_t& osm) {
    constexpr std::array kStates{"not active", "discovering", "standby", "master"};
    // Until it has a port, OpenSM is still being set up.
    if (osm.subn.sm_port_guid == 0 || pthread_rwlock_tryrdlock(&osm.lock.lock) != 0) return std::nullopt;
    const std::unique_ptr<pthread_rwlock_t, int (*)(pthread_rwlock_t*)> lock(&osm.lock.lock,
                                                                             pthread_rwlock_unlock);
    const bool is_standby = osm.subn.sm_state == IB_SMINFO_STATE_STANDBY;
    std::vector<Status::OtherManager> others;
    for (const osm_remote_sm_t* other : items_of<osm_remote_sm_t>(osm.subn.sm_guid_tbl)) {
        const ib_net64_t guid = other->smi.guid;
        // A standby hears no more of the rest.
        if (guid == osm.subn.sm_port_guid || (is_standby && guid != osm.sm.master_sm_guid)) continue;
        const osm_port_t* port = osm_get_port_by_guid(&osm.subn, guid);
        const unsigned state = is_standby ? IB_SMINFO_STATE_MASTER : ib_sminfo_get_state(&other->smi);
        others.push_back(
            {guid_text(guid_from(guid)),
             printable(port != nullptr && port->p_node->print_desc != nullptr ? port->p_node->print_desc
                                                                              : ""),
             state < kStates.size() ? kStates[state] : "unknown", ib_sminfo_get_priority(&other->smi)});
    }
    const bool has_engine = osm.routing_engine_used != nullptr;
    return Glance{std::move(others), has_engine || osm.subn.subnet_initialization_error
                                         ? std::optional(has_engine)
                                         : std::nullopt};
}

}  // namespace ibweave
