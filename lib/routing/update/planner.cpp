#include "routing/update/planner.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "routing/reroute_tuning.h"
#include "routing/update/mixed_routes.h"

namespace ibweave {
namespace {

using Fate = MixedRoutes::Fate;
using Kind = Stage::Kind;

// Which entries go first while the held routes and the final ones together have a cycle. Each that moves may
// block another.
enum class First : std::uint8_t {
    Repairs,        // as always otherwise
    LidsInTheWay,   // all of the LIDs whose held routes close the cycles
    MovesInTheWay,  // only the working ones of those LIDs
    All             // none: broken and working ones share the stages

};

std::size_t blanked_in(const Fabric& fabric, const UpdatePlan& plan) {
    std::size_t entries = 0;
    for (const Stage& stage : plan.stages) {
        if (stage.kind == Kind::Blank)
            entries += std::ranges::count_if(stage.writes, [&](const EntryWrite& write) {
                return fabric.endpoint_of(write.lid) != kNone;
            });
    }
    return entries;
}

class Planner {
public:
    Planner(const Transition& transition, First first)
        : transition_(transition),
          first_(first),
          fabric_(transition.fabric),
          target_(transition.to.unicast),
          held_(transition.from.unicast),
          layers_(transition),
          routes_(transition, layers_),
          has_old_maps_(layers_.maps_differ()),
          changes_(target_.lid_count()),
          settled_(fabric_, layers_.count()),
          final_(settled_) {}

    // Nothing if it would blank more entries than that.
    std::optional<UpdatePlan> run(std::size_t most_blanked) {
        end_loops(true);
        while (has_old_maps_ || !pending_.empty()) {
            if (has_old_maps_ && change_maps()) continue;
            if (first_ != First::Repairs && first_ != First::All && clear_the_way()) continue;
            if (first_ == First::All ? fill(std::nullopt, pending_)
                                     : fill(Kind::Repair, pending_) || fill(Kind::Move, pending_))
                continue;
            if (await_cables()) continue;
            if (most_blanked == 0 && !plan_.begins_with_loop) return std::nullopt;
            if (!make_room(true)) blank_all_pending();
            if (blanked_in(fabric_, plan_) > most_blanked && !plan_.begins_with_loop) return std::nullopt;
        }
        return std::move(plan_);
    }

    // In one stage, since a stage must leave no loop. The entries that deliver nothing go first.
    const UpdatePlan& end_loops(bool for_target) {
        use(has_old_maps_ ? Maps::Old : Maps::New);
        if (!has_loop()) return plan_;
        blank_broken([&](Lid lid) { return fabric_.endpoint_of(lid) == kNone; });
        plan_.begins_with_loop = has_loop();
        if (plan_.begins_with_loop) blank_broken([](Lid) { return true; });
        if (plan_.begins_with_loop && has_loop()) make_room(for_target);
        Stage all{Kind::Blank};
        for (const Stage& stage : plan_.stages)
            all.writes.insert(all.writes.end(), stage.writes.begin(), stage.writes.end());
        std::ranges::stable_sort(all.writes, {}, &EntryWrite::lid);
        plan_.stages.assign(all.writes.empty() ? 0 : 1, all);
        return plan_;
    }

    // Whether it has looked at so many entries before its first blank that another order is not worth the
    // time.
    bool was_laborious() const { return effort_ > RerouteTuning::kEffortForOtherOrders; }

private:
    // Of a pending LID. Its routes are the final ones until they meet these switches, so a stage need follow
    // them only from there.
    struct Change {
        std::vector<SwitchId> switches;  // whose entries differed at the last survey(); ascending
        std::vector<MixedRoutes::Arrival> arrivals;
    };

    bool is_settled(Lid lid) const { return std::ranges::equal(held_.toward(lid), target_.toward(lid)); }

    // Those of a pending LID that settled_ lacks.
    bool add_waits(const ForwardingTables& tables, Lid lid, Dependencies& waits) {
        const Change& change = changes_[raw(lid)];
        routes_.begin(lid, tables.toward(lid));
        return routes_.add_waits_from(change.switches, change.arrivals, waits);
    }

    // Is due whenever an entry may have left its final port.
    void survey() {
        std::ranges::fill(changes_, Change{});
        for (const Lid lid : pending_) {
            const std::span<const Port> held = held_.toward(lid), target = target_.toward(lid);
            for (SwitchId at{0}; at < held.size(); ++at) {
                if (held[at] != target[at]) changes_[raw(lid)].switches.push_back(at);
            }
        }
        settled_ = multicast_waits(fabric_, transition_.from.multicast, layers_);
        for (std::size_t number = 1; number < changes_.size(); ++number) {
            const auto lid = static_cast<Lid>(number);
            routes_.begin(lid, target_.toward(lid));
            changes_[number].arrivals = routes_.add_waits_up_to(changes_[number].switches, settled_);
        }
    }

    // Sorts the LIDs into settled and pending ones, and finds the waits under these maps.
    void use(Maps maps) {
        layers_.use(maps);
        pending_.clear();
        for (std::size_t number = 1; number < target_.lid_count(); ++number) {
            if (const auto lid = static_cast<Lid>(number); !is_settled(lid)) pending_.push_back(lid);
        }
        survey();
        final_ = settled_;
        for (const Lid lid : pending_) add_waits(target_, lid, final_);
    }

    Dependencies present_waits() {
        Dependencies waits = settled_;
        for (const Lid lid : pending_) add_waits(held_, lid, waits);
        return waits;
    }

    // A forwarding loop that the final routes have too is left to the check, as no order can end it.
    bool has_loop() {
        return !present_waits().sort() || std::ranges::any_of(pending_, [&](Lid lid) {
            routes_.begin(lid, held_.toward(lid));
            return std::ranges::any_of(changes_[raw(lid)].switches,
                                       [&](SwitchId at) { return routes_.fate(at) == Fate::Loops; });
        });
    }

    template <class Chosen>
    void blank_broken(const Chosen& is_chosen) {
        Stage broken{Kind::Blank};
        for (const Lid lid : pending_) {
            if (!is_chosen(lid)) continue;
            routes_.begin(lid, held_.toward(lid));
            for (const SwitchId at : changes_[raw(lid)].switches) {
                const Port port = held_.port(at, lid);
                if (routes_.fate(at) < Fate::InDoubt && port != kNoPort &&
                    !transition_.hindrances.is_fixed(at) && port != target_.port(at, lid))
                    broken.writes.push_back({lid, kNoPort, at});
            }
        }
        add(std::move(broken));
    }

    bool add(Stage stage) {
        if (stage.writes.empty()) return false;
        if (stage.kind != Kind::Blank && blanked_in(fabric_, plan_) == 0)
            effort_ += pending_.size() * held_.switch_count();
        stage.apply(held_);
        plan_.stages.push_back(std::move(stage));
        std::erase_if(pending_, [&](Lid lid) {
            if (!is_settled(lid)) return false;
            add_waits(target_, lid, settled_);
            return true;
        });
        return true;
    }

    // As soon as the held routes are safe on any mix of old and new maps.
    bool change_maps() {
        if (layers_.count() > 1) {
            use(Maps::Both);
            const bool is_safe = present_waits().sort();
            use(is_safe ? Maps::New : Maps::Old);
            if (!is_safe) return false;
        }
        has_old_maps_ = false;
        plan_.stages.push_back({Kind::Sl2Vl});
        return true;
    }

    struct Wanted {
        SwitchId at;
        bool is_broken;
    };

    // Takes each entry of that kind, or of either, that is safe beside those taken before.
    bool fill(std::optional<Kind> kind, const std::vector<Lid>& lids) {
        std::vector<std::pair<Lid, std::vector<Wanted>>> wanted;
        for (const Lid lid : lids) {
            std::vector<Wanted> switches = changeable(lid, kind);
            if (!switches.empty()) wanted.emplace_back(lid, std::move(switches));
        }
        if (wanted.empty()) return false;

        // While the held and the final routes climb one order of the channels, some entry can always move. So
        // no mix may contradict the final routes, unless the held ones already do.
        const Dependencies present = present_waits();
        Dependencies waits = present;
        waits.merge(final_);
        if (!waits.sort() && !(waits = present).sort()) return false;

        Stage stage{Kind::Move};
        for (const auto& [lid, switches] : wanted) {
            add_waits(held_, lid, waits);
            for (const auto [at, is_broken] : switches) {
                const Port port = target_.port(at, lid);
                const bool is_safe = routes_.try_port(at, port, waits);
                // To blank a broken entry loses nothing, and it is out of the way.
                if (!is_safe && (!is_broken || held_.port(at, lid) == kNoPort)) continue;
                stage.writes.push_back({lid, is_safe ? port : kNoPort, at});
                if (is_broken) stage.kind = Kind::Repair;
            }
        }
        return add(std::move(stage));
    }

    bool clear_the_way() {
        Dependencies waits = final_;
        if (!waits.sort()) return false;
        std::vector<Lid> in_the_way;
        for (const Lid lid : pending_) {
            waits.commit();
            if (add_waits(held_, lid, waits)) continue;
            waits.roll_back();
            in_the_way.push_back(lid);
        }
        if (first_ == First::LidsInTheWay)
            return fill(Kind::Repair, in_the_way) || fill(Kind::Move, in_the_way);
        return fill(Kind::Move, in_the_way) || fill(Kind::Repair, in_the_way);
    }

    // Nearest the destination first.
    std::vector<Wanted> changeable(Lid lid, std::optional<Kind> kind) {
        const std::span<const Port> held = held_.toward(lid), target = target_.toward(lid);
        std::vector<Wanted> switches;
        routes_.begin(lid, held);
        for (const SwitchId at : changes_[raw(lid)].switches) {
            if (held[at] == target[at]) continue;
            const bool works = routes_.fate(at) >= Fate::InDoubt;
            if (works ? kind != Kind::Repair && routes_.arrives_by(at, target[at]) : kind != Kind::Move)
                switches.push_back({at, !works});
        }
        if (switches.size() < 2) return switches;
        routes_.begin(lid, target);
        std::ranges::stable_sort(switches, {}, [&](const Wanted& entry) { return routes_.depth(entry.at); });
        return switches;
    }

    bool await_cables() {
        const Hindrances& hindrances = transition_.hindrances;
        const std::vector<CableId> left = hindrances.after_activation(fabric_).inactive;
        if (std::exchange(has_awaited_, true) || left == hindrances.inactive) return false;
        routes_.set_inactive(left);
        plan_.stages.push_back({Kind::Await});
        return true;
    }

    // Blanks the entries that are on a loop and, `for_target`, those that close one with the final routes or
    // the new maps.
    bool make_room(bool for_target) {
        if (has_old_maps_ && for_target) use(Maps::Both);
        Dependencies waits = final_;
        std::vector<Lid> lids = pending_;
        if (!for_target || !waits.sort()) {
            (waits = multicast_waits(fabric_, transition_.from.multicast, layers_)).sort();
            lids.clear();
            for (std::size_t lid = 1; lid < held_.lid_count(); ++lid) lids.push_back(static_cast<Lid>(lid));
        }
        Stage stage{Kind::Blank};
        for (const Lid lid : lids) {
            const std::vector<Port> left = harmless_part(lid, waits);
            for (SwitchId at{0}; at < left.size(); ++at) {
                if (left[at] != held_.port(at, lid)) stage.writes.push_back({lid, kNoPort, at});
            }
        }
        const bool has_blanked = add(std::move(stage));
        if (has_old_maps_) {
            use(Maps::Old);
        } else if (has_blanked) {
            survey();
        }
        return has_blanked;
    }

    // False if there is none.
    bool blank_ways_into_fixed(std::vector<Port>& ports) const {
        bool has_blanked = false;
        for (const SwitchId at : transition_.hindrances.fixed) {
            for (const Channel& out : fabric_.ports(at)) {
                if (!out.joins_switches() || transition_.hindrances.is_fixed(out.to) ||
                    ports[out.to] != out.peer_port)
                    continue;
                ports[out.to] = kNoPort;
                has_blanked = true;
            }
        }
        return has_blanked;
    }

    std::vector<Port> harmless_part(Lid lid, Dependencies& waits) {
        constexpr unsigned kSingleBlanks = 32;  // each costs a walk of the tree
        const std::span<const Port> held = held_.toward(lid), target = target_.toward(lid);
        std::vector<Port> left(held.begin(), held.end());
        routes_.begin(lid, held);
        for (SwitchId at{0}; at < left.size(); ++at) {
            if (held[at] != target[at] && routes_.fate(at) == Fate::Loops) left[at] = kNoPort;
        }
        for (unsigned attempt = 0;; ++attempt) {
            waits.commit();
            routes_.begin(lid, left);
            if (routes_.add_waits(waits)) return left;
            waits.roll_back();
            // Of the refused turn's two switches, the one before has fewer sources behind it.
            const auto [at, before] = routes_.refused_at();
            const bool blanks_before = left[before] != target[before] || left[at] == target[at];
            const SwitchId first = blanks_before ? before : at, second = blanks_before ? at : before;
            const Hindrances& hindrances = transition_.hindrances;
            if (!hindrances.is_fixed(first) || !hindrances.is_fixed(second)) {
                left[hindrances.is_fixed(first) ? second : first] = kNoPort;
            } else if (!blank_ways_into_fixed(left)) {
                return left;
            }
            for (SwitchId on{0}; attempt == kSingleBlanks && on < left.size(); ++on) {
                if (left[on] != target[on]) left[on] = kNoPort;
            }
        }
    }

    // What is left is then part of the final routes, and the next stage completes them.
    void blank_all_pending() {
        Stage stage{Kind::Blank};
        for (const Lid lid : pending_) {
            for (const SwitchId at : changes_[raw(lid)].switches) {
                const Port port = held_.port(at, lid);
                if (port != kNoPort && port != target_.port(at, lid))
                    stage.writes.push_back({lid, kNoPort, at});
            }
        }
        if (!add(std::move(stage)))
            throw Error("the multicast trees in force close a credit loop with the new routes");
    }

    const Transition& transition_;
    First first_;
    const Fabric& fabric_;
    const ForwardingTables& target_;
    ForwardingTables held_;
    TurnLayers layers_;
    MixedRoutes routes_;
    bool has_old_maps_;
    bool has_awaited_ = false;
    std::vector<Lid> pending_;
    std::vector<Change> changes_;  // by LID
    Dependencies settled_;         // of multicast, and of all routes until they meet a pending change
    Dependencies final_;           // the same with the rest of the final routes
    UpdatePlan plan_;
    std::size_t effort_ = 0;
};

// Of the orders that are worth a try, the one that blanks the fewest entries, if those are no more than that.
std::optional<UpdatePlan> best_plan(const Transition& transition, std::size_t most_blanked) {
    std::optional<UpdatePlan> best;
    for (const First first : {First::Repairs, First::LidsInTheWay, First::MovesInTheWay}) {
        Planner planner(transition, first);
        if (std::optional<UpdatePlan> plan = planner.run(most_blanked)) {
            best = std::move(plan);
            if (best->begins_with_loop || blanked_in(transition.fabric, *best) == 0) break;
            most_blanked = blanked_in(transition.fabric, *best) - 1;
        }
        if (first == First::Repairs && planner.was_laborious()) break;
    }
    return best;
}

}  // namespace

UpdatePlan plan_stages(const Transition& transition) {
    return best_plan(transition, SIZE_MAX).value();
}

std::optional<UpdatePlan> plan_without_blanking(const Transition& transition) {
    return best_plan(transition, 0);
}

std::optional<std::vector<Stage>> plan_leg(const Transition& transition) {
    std::optional<UpdatePlan> plan = Planner(transition, First::All).run(0);
    if (!plan || plan->begins_with_loop) return std::nullopt;
    return std::move(plan->stages);
}

UpdatePlan plan_to_end_loops(const Transition& transition) {
    return Planner(transition, First::Repairs).end_loops(false);
}

}  // namespace ibweave
