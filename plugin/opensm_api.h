// OpenSM's C headers, made fit for C++.
#pragma once

// clang-format off
#define delete delete_plugin  // the name of a member of osm_event_plugin_t
#include <opensm/osm_config.h>
#include <opensm/osm_opensm.h>
#include <opensm/osm_mcast_mgr.h>
#include <opensm/osm_ucast_cache.h>
#include <opensm/osm_version.h>
#undef delete
// clang-format on

#include <vector>

#include "fabric/ids.h"

namespace ibweave {

inline Guid guid_from(ib_net64_t guid) {
    return static_cast<Guid>(cl_ntoh64(guid));
}

inline Lid lid_from(ib_net16_t lid) {
    return static_cast<Lid>(cl_ntoh16(lid));
}

// The items of one of OpenSM's maps, each of which starts with its map item.
template <class Item>
std::vector<Item*> items_of(const cl_qmap_t& map) {
    std::vector<Item*> items;
    for (cl_map_item_t* item = cl_qmap_head(&map); item != cl_qmap_end(&map); item = cl_qmap_next(item)) {
        items.push_back(reinterpret_cast<Item*>(item));
    }
    return items;
}

// OpenSM's lock on the subnet, held exclusively.
class SubnetLock {
public:
    explicit SubnetLock(osm_opensm_t& osm) : lock_(osm.lock) { cl_plock_excl_acquire(&lock_); }
    SubnetLock(const SubnetLock&) = delete;
    SubnetLock& operator=(const SubnetLock&) = delete;
    ~SubnetLock() { cl_plock_release(&lock_); }

private:
    cl_plock_t& lock_;
};

// Null if the switch has left the subnet.
inline osm_switch_t* switch_with(const osm_opensm_t& osm, Guid guid) {
    return osm_get_switch_by_guid(&osm.subn, cl_hton64(raw(guid)));
}

}  // namespace ibweave
