#include "manager/preview.h"

#include <algorithm>
#include <cmath>

#include "analysis/metrics/demand_figures.h"
#include "analysis/metrics/load_bound.h"
#include "base/counts.h"
#include "base/first_few.h"
#include "fabric/names.h"
#include "manager/drains.h"
#include "manager/undrain_checks.h"

namespace ibweave {
namespace {

std::string order_words(const char* verb, const std::vector<std::string>& names) {
    constexpr std::size_t kNamed = 5;
    return fmt::format("{} {}", verb,
                       first_few(names, kNamed, [](const std::string& name) { return printable(name); }));
}

void note_change(const RoutedFabric& before, const Routing& after, const Update& update, Preview& preview) {
    preview.peak_before = before.routing.verdict.peak_load;
    preview.peak_after = after.verdict.peak_load;
    preview.stages = update.stage_count();
    preview.figures = update.verdict;
    preview.lines.push_back(fmt::format("Peak load: {} now, {} afterwards.", count_text(preview.peak_before),
                                        count_text(preview.peak_after)));
    preview.lines.push_back(preview.stages == 0 ? "No entry changes."
                                                : fmt::format("Plan: {}.", update.summary()));
}

// To the tables that could stay, as the manager would go there.
std::shared_ptr<const RoutedFabric> note_settling(const RoutedFabric& before, const Fabric& fabric,
                                                  Preview& preview) {
    const Previous previous = before.as_previous();
    const Settled settled = settle(fabric, {&before.engine, 1}, before.request, &previous);
    if (settled.routed) {
        note_change(before, settled.routed->routing, settled.updates.front(), preview);
    } else {
        preview.objections.push_back(settled.refusals.front());
    }
    return settled.routed;
}

// Those of `channels` are healthy again, unless one of `drains` has them too.
Fabric with_healthy(const Fabric& fabric, const std::vector<ChannelId>& channels,
                    const std::vector<Drain>& drains) {
    FabricPlan plan = fabric.plan();
    for (const ChannelId id : channels) plan.cables[fabric.channels()[id].cable].healthy = true;
    return with_drained(Fabric(std::move(plan)), drains);
}

// A bottleneck would hide what a drain does to the rest, so their peak counts too.
void mind_the_peak(const Standing& standing, const RoutedFabric& after, Preview& preview) {
    constexpr double kMostRise = 2;
    const RoutedFabric& now = *standing.target;
    std::vector<ChannelId> channels;
    for (const Drain& drain : standing.unused.drained)
        std::ranges::copy(drain.channels_in(now.fabric), std::back_inserter(channels));
    const Fabric whole = with_healthy(now.fabric, channels, {});
    const std::vector<SwitchId> aside = switches_behind(find_bottlenecks(SwitchGraph::usable(whole)));
    // That saves a routing.
    if (aside.empty() && !channels.empty() && preview.peak_after <= kMostRise * peak_load_bound(whole))
        return;
    std::optional<Routing> undrained;
    const Routing& usual =
        channels.empty() ? now.routing : undrained.emplace(route(whole, now.engine, now.request));
    const auto objects = [&](double peak, double usual_peak, const char* among) {
        if (peak <= kMostRise * usual_peak) return false;
        preview.objections.push_back(
            fmt::format("the peak load{} would be {}, over twice the {} with nothing drained; drain less, or "
                        "give --force",
                        among, count_text(peak), count_text(usual_peak)));
        return true;
    };
    const auto of_rest = [&](const Routing& routing) {
        return std::ranges::max(loads_without(whole, routing.tables.unicast, aside));
    };
    if (!objects(preview.peak_after, usual.verdict.peak_load, "") && !aside.empty())
        objects(of_rest(after.routing), of_rest(usual), " outside the bottlenecks");
}

void mind_dark_pairs(const Fabric& fabric, bool allows_loss, Preview& preview) {
    const double dark = preview.figures.dark_pairs;
    if (dark == 0) return;
    preview.lines.push_back(
        fmt::format("{} would go dark for a moment, among them:", counted(dark, "host pair")));
    for (const auto& [from, lid] : preview.figures.dark_routes)
        preview.lines.push_back(fmt::format("  from the hosts at {} to {}", switch_name(fabric, from),
                                            endpoint_name(fabric, fabric.endpoint_of(lid))));
    preview.order.allowed_dark_pairs = dark;
    if (!allows_loss)
        preview.objections.emplace_back(
            "no lossless order was found; give --allow-loss to accept these dark pairs");
}

// A part that is down has only the names that it had.
bool is_called(const Drain& drain, const std::string& name) {
    if (name == drain.words || name == drain.name) return true;
    if (drain.whole_switch)
        return name == guid_text(*drain.whole_switch) ||
               drain.name.starts_with(fmt::format("\"{}\" (", name));
    const auto is_end = [&](const PortKey& end) {
        return name == fmt::format("{}:{}", guid_text(end.first), raw(end.second));
    };
    return !drain.places.empty() && (is_end(drain.places.front().near) || is_end(drain.places.front().far));
}

struct Named {
    std::vector<Drain> drains;
    std::vector<ChannelId> suppressed;
};

// A switch stands for its own drain or, if it has none, for those of its cables.
void add_out_of_use(const Standing& standing, const Part& part, const std::string& name, Named& named) {
    const Fabric& fabric = standing.target->fabric;
    const auto is_in_part = [&](ChannelId id) {
        const Channel& port = fabric.channels()[id];
        return (port.from == part.at && part.has_cable_at(port)) ||
               (port.to == part.at && part.has_cable_at(fabric.channels()[port.reverse]));
    };
    std::vector<Drain> switches, cables;
    for (const Drain& drain : standing.unused.drained) {
        const std::vector<ChannelId> channels = drain.channels_in(fabric);
        if (std::ranges::none_of(channels, is_in_part)) continue;
        if (!drain.whole_switch) {
            cables.push_back(drain);
        } else if (!part.port && std::ranges::all_of(channels, is_in_part)) {
            switches.push_back(drain);
        }
    }
    const std::size_t before = named.drains.size() + named.suppressed.size();
    std::ranges::move(switches.empty() ? cables : switches, std::back_inserter(named.drains));
    for (const Channel& port : fabric.ports(part.at)) {
        if (part.has_cable_at(port) && port.joins_switches() &&
            std::ranges::count(standing.unused.suppressed, port.cable) > 0)
            named.suppressed.push_back(std::min(fabric.channel_id(part.at, port.port), port.reverse));
    }
    if (named.drains.size() + named.suppressed.size() == before)
        throw Error(
            "\"{}\" is neither drained nor suppressed by itself; `ibweave status` lists the parts that are",
            printable(name));
}

Named out_of_use_called(const Standing& standing, const std::vector<std::string>& names) {
    Named named;
    for (const std::string& name : names) {
        std::vector<Part> parts;
        try {
            parts = find_parts(standing.target->fabric, name);
        } catch (const Error&) {
            const std::size_t before = named.drains.size();
            std::ranges::copy_if(standing.unused.drained, std::back_inserter(named.drains),
                                 [&](const Drain& drain) { return is_called(drain, name); });
            if (named.drains.size() == before) throw;
        }
        for (const Part& part : parts) add_out_of_use(standing, part, name, named);
    }
    return named;
}

}  // namespace

std::string why_no_orders(const Standing& standing) {
    if (standing.phase == Phase::Standby)
        return "this subnet manager is not the master; give the command on the master's host";
    if (standing.phase == Phase::Observing ||
        (standing.target && mode_of(*standing.target) == Mode::Guarding))
        return "another engine chooses the routes; list weave in routing_engine, and restart opensm";
    if (!standing.target) return "no tables are in force yet; see `ibweave status`, and try again";
    return standing.target->is_refused ? "the engine has refused the fabric; see `ibweave status`" : "";
}

Preview preview_drain(const Standing& standing, const std::vector<std::string>& names,
                      const std::string& reason, bool is_forced) {
    const RoutedFabric& now = *standing.target;
    Preview preview{{.words = order_words("drain", names)}};
    std::vector<Drain>& drains = preview.order.drain;
    for (const std::string& name : names) {
        const auto is_down = [&](const Drain& drain) {
            return is_called(drain, name) && drain.channels_in(now.fabric).empty();
        };
        if (std::ranges::any_of(standing.unused.drained, is_down)) {
            std::ranges::copy_if(standing.unused.drained, std::back_inserter(drains), is_down);
            continue;
        }
        for (const Part& part : find_parts(now.fabric, name))
            drains.push_back(Drain::of(now.fabric, part, Drain::Source::Command, name));
    }
    for (Drain& drain : drains) {
        drain.source = Drain::Source::Command;
        drain.reason = printable(reason);
    }
    const std::shared_ptr<const RoutedFabric> after =
        note_settling(now, with_drained(now.fabric, drains), preview);
    if (!after || is_forced) return preview;
    const SwitchGraph usable = SwitchGraph::usable(after->fabric);
    for (const Drain& drain : drains) {
        if (const std::string obstacle = what_keeps(*after, usable, drain); !obstacle.empty())
            preview.objections.push_back(
                fmt::format("{} would not be safe to pull, since {}; --force moves what can be moved",
                            drain.name, obstacle));
    }
    mind_the_peak(standing, *after, preview);
    return preview;
}

Preview preview_undrain(const Standing& standing, const std::vector<std::string>& names, bool is_forced) {
    const RoutedFabric& now = *standing.target;
    const Fabric& fabric = now.fabric;
    const Named named = out_of_use_called(standing, names);
    Preview preview{{.words = order_words("undrain", names), .undrain = named.drains}};
    std::vector<ChannelId> channels = named.suppressed;
    std::vector<Drain> left = standing.unused.drained;
    std::vector<std::string> faults;
    for (const Drain& drain : named.drains) {
        if (drain.source == Drain::Source::File)
            preview.objections.push_back(
                fmt::format("{} is in the drain file; remove its line there", drain.name));
        std::ranges::copy(drain.channels_in(fabric), std::back_inserter(channels));
        std::ranges::move(departures_from(drain, fabric), std::back_inserter(faults));
        std::erase(left, drain);
    }
    std::ranges::move(faults_of_cables(standing, channels), std::back_inserter(faults));
    if (!is_forced) {
        for (const std::string& fault : faults) preview.objections.push_back(fault + ", or give --force");
    }
    for (const ChannelId id : channels) {
        const Channel& port = fabric.channels()[id];
        if (!port.joins_switches()) continue;
        if (std::ranges::count(named.suppressed, id) > 0) preview.order.release.push_back(key_of(fabric, id));
        for (const ChannelId end : {id, port.reverse}) {
            const Channel& own = fabric.channels()[end];
            preview.watched.push_back(
                {fabric.endpoints()[fabric.switches()[own.from].self].lid, own.port, port_name(fabric, end)});
        }
    }
    note_settling(now, with_healthy(fabric, channels, left), preview);
    if (now.routing.state.is_kept)
        preview.lines.emplace_back(
            "The routes are kept as they are, so only `ibweave rebalance` puts traffic there.");
    return preview;
}

Preview preview_rebalance(const Standing& standing, bool allows_loss) {
    const RoutedFabric& now = *standing.target;
    Preview preview{{.words = "rebalance", .rebalances = true}};
    Request request = now.request;
    request.wish = Wish::Rebalance;
    request.allowed_dark_pairs = HUGE_VAL;
    const Previous previous = now.as_previous();
    const Routing best = route(now.fabric, now.engine, request, &previous);
    note_change(now, best, best.update, preview);
    mind_dark_pairs(now.fabric, allows_loss, preview);
    return preview;
}

Preview preview_restore(const Standing& standing, std::shared_ptr<const SavedTables> saved,
                        const std::string& folder, bool allows_loss) {
    const RoutedFabric& now = *standing.target;
    Preview preview{{.words = order_words("restore", {folder}), .restore = std::move(saved)}};
    if (preview.order.restore->tables.has_choices()) {
        preview.objections.emplace_back(
            "the tables route adaptively, which stock OpenSM cannot; give static ones");
        return preview;
    }
    Request request = now.request;
    request.allowed_dark_pairs = HUGE_VAL;
    const Previous previous = now.as_previous();
    try {
        const Routing restored =
            route_saved(now.fabric, now.engine, request, &previous, *preview.order.restore);
        note_change(now, restored, restored.update, preview);
    } catch (const Error& failure) {
        preview.objections.emplace_back(failure.what());
        return preview;
    }
    preview.lines.emplace_back("They are then kept, and only repaired, until `ibweave rebalance`.");
    mind_dark_pairs(now.fabric, allows_loss, preview);
    return preview;
}

}  // namespace ibweave
