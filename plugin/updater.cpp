#include "plugin/updater.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <utility>

#include "plugin/requests.h"
#include "plugin/switch_tables.h"

namespace ibweave {

void Updater::begin(std::shared_ptr<const RoutedFabric> routed, bool staged) {
    using Growth = MulticastTrees::Growth;
    const Fabric& fabric = routed->fabric;
    const Tables& tables = routed->routing.tables;
    // A remnant only takes entries away, which is safe in any order.
    is_staged_ = staged && !routed->is_refused && carries_traffic(osm_);
    maps_held_back_ = {};
    if (is_staged_) {
        keep_held_entries(osm_, fabric, unconfirmed_);
        if (Sl2VlTables held = held_maps(osm_, fabric, tables.sl2vl); held != tables.sl2vl)
            maps_held_back_ = std::move(held);
    } else {
        write_forwarding_tables(osm_, fabric, tables.unicast, routed->request.options.threads);
        if (routed != target_) last_change_ = {.time = std::time(nullptr), .stages = 1};
    }
    trees_.adopt(routed, !is_staged_               ? Growth::Any
                         : maps_held_back_.empty() ? Growth::None
                                                   : Growth::Cleared);
    is_recorded_ &= routed == target_;
    target_ = std::move(routed);
    is_finished_ = false;
    are_trees_due_ = true;
}

bool Updater::go_on() {
    if (is_finished_) return false;
    unconfirmed_.clear();
    try {
        return send_what_is_due();
    } catch (const Interruption&) {
        // OpenSM forgets what it was to send when it routes again.
        const SubnetLock lock(osm_);
        if (is_staged_) unconfirmed_ = unconfirmed_blocks(osm_);
        throw;
    }
}

bool Updater::send_what_is_due() {
    const auto start = std::chrono::steady_clock::now();
    send_missing_blocks(osm_);
    is_finished_ = !is_staged_;
    if (is_finished_) return false;

    const Fabric& fabric = target_->fabric;
    const Tables& to = target_->routing.tables;
    if (trees_.must_be_cut()) {
        send_multicast(osm_);
        trees_.note_all_built(osm_.subn);
    }
    Tables from{.multicast = trees_.in_force()};
    std::vector<CableId> inactive;
    {
        const SubnetLock lock(osm_);
        from.unicast = held_entries(osm_, fabric);
        from.sl2vl = held_maps(osm_, fabric, to.sl2vl);
        inactive = inactive_cables(osm_, fabric);
    }
    Update update;
    if (from.unicast != to.unicast || from.sl2vl != to.sl2vl)
        update = plan_update({fabric, from, to, inactive});
    for (const std::string& line : update.warnings()) log_.write({"warning: " + line, OSM_LOG_ERROR});
    send(update, from);
    if (update.plan.is_complete) {
        is_finished_ = true;
        maps_held_back_ = {};
        trees_.allow(MulticastTrees::Growth::Any);
    }
    if (update.plan.stages.empty()) return false;
    record(update, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    return true;
}

void Updater::send(const Update& update, const Tables& from) {
    const std::vector<Stage>& stages = update.plan.stages;
    for (std::size_t i = 0; i < stages.size(); ++i) {
        // Repair cannot harm, and pairs that are dark must not wait. But a move may be onto what has just
        // failed.
        const bool can_wait = i > 0 && stages[i].kind == Stage::Kind::Move && update.verdict.dark_pairs == 0;
        if (can_wait && osm_.subn.force_heavy_sweep)
            throw Interruption("another sweep is due, and will go on from here");
        if (stages[i].kind == Stage::Kind::Sl2Vl) {
            send_maps(osm_, target_->fabric, from.sl2vl, target_->routing.tables.sl2vl);
        } else {
            send_entries(osm_, target_->fabric, stages[i]);
        }
    }
}

void Updater::record(const Update& update, double seconds) {
    log_.write({fmt::format("changed tables in {}; {:.3f} s{}", update.summary(), seconds,
                            update.plan.is_complete ? "" : "; the rest waits for links to become Active")});
    if (!std::exchange(is_recorded_, true)) last_change_ = {};
    last_change_.time = std::time(nullptr);
    last_change_.seconds += seconds;
    last_change_.stages += update.plan.stages.size();
    last_change_.entries += update.verdict.entries;
    last_change_.moved_share += update.verdict.moved_share();
    last_change_.dark_pairs = std::max(last_change_.dark_pairs, update.verdict.dark_pairs);
}

void Updater::complete_multicast() {
    if (!is_finished_ || !are_trees_due_) return;
    send_multicast(osm_);
    trees_.note_all_built(osm_.subn);
    are_trees_due_ = false;
}

void Updater::forget() {
    target_.reset();
    unconfirmed_.clear();
    is_finished_ = true;
    are_trees_due_ = false;
    trees_.forget();
}

}  // namespace ibweave
