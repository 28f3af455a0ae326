// Brings the switches from what they hold to a routing, stage by stage.
#pragma once

#include <memory>

#include "frontend/status.h"
#include "pipeline/update.h"
#include "plugin/held_tables.h"
#include "plugin/log.h"
#include "plugin/multicast_trees.h"

namespace ibweave {

class Updater {
public:
    Updater(osm_opensm_t& osm, const PluginLog& log) : osm_(osm), log_(log) {}

    // In the routing callback, which cannot wait for replies. Unless nothing carries traffic yet or `staged`
    // is off, it leaves all as it is for go_on().
    void begin(std::shared_ptr<const RoutedFabric> routed, bool staged);
    // Without OpenSM's lock. Sends what can be sent; the rest waits for links, or for the next sweep. Returns
    // whether it has sent a stage. Throws Error.
    bool go_on();
    // Has OpenSM rebuild the trees, if they have been held back or routes have changed since it did.
    void complete_multicast();
    // OpenSM is about to rebuild them by itself.
    void leave_multicast_to_opensm() { are_trees_due_ = !is_finished_; }
    void forget();

    bool is_finished() const { return is_finished_; }
    // What OpenSM is to send in place of the routing's SL2VL tables; empty for those.
    const Sl2VlTables& maps_held_back() const { return maps_held_back_; }
    const Status::Change& last_change() const { return last_change_; }
    MulticastTrees& trees() { return trees_; }

private:
    bool send_what_is_due();
    void send(const Update& update, const Tables& from);
    void record(const Update& update, double seconds);

    osm_opensm_t& osm_;
    const PluginLog& log_;
    std::shared_ptr<const RoutedFabric> target_;
    bool is_staged_ = false;
    bool is_finished_ = true;
    bool are_trees_due_ = false;
    bool is_recorded_ = false;  // last_change_ is of this target
    Sl2VlTables maps_held_back_;
    std::vector<UnconfirmedBlock> unconfirmed_;
    MulticastTrees trees_;
    Status::Change last_change_;
};

}  // namespace ibweave
