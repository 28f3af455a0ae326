#include "manager/drains.h"

#include <algorithm>
#include <map>
#include <utility>

#include "formats/text/scanner.h"
#include "manager/idle_parts.h"
#include "topology/miscabling.h"

namespace ibweave {
namespace {

using Source = Drain::Source;

bool is_loaded(const Fabric& fabric, const std::vector<double>& load, ChannelId id) {
    return fabric.channels()[id].joins_switches() && load[id] + load[fabric.channels()[id].reverse] > 0;
}

bool carries_traffic(const RoutedFabric& routed, const Drain& drain) {
    return std::ranges::any_of(drain.channels_in(routed.fabric), [&](ChannelId id) {
        return is_loaded(routed.fabric, routed.routing.verdict.load, id);
    });
}

// Without its comment, which may be edited while the part is down.
std::string_view part_of_line(std::string_view line) {
    return trimmed(line.substr(0, line.find(" #")));
}

}  // namespace

std::set<PortKey> Drains::ends() const {
    std::set<PortKey> ends;
    for (const Drain& drain : all()) {
        for (const Drain::Place& place : drain.places) {
            if (place.joins_switches) ends.insert({place.near, place.far});
            if (is_bare_mark(drain)) ends.insert(place.near);
        }
    }
    return ends;
}

void Drains::add_spare(const PortKey& end) {
    const auto place = std::ranges::lower_bound(record_.spare, end);
    if (place == record_.spare.end() || *place != end) record_.spare.insert(place, end);
}

// The first record of a part has its cables as they were, and the operator's word replaces an inference.
void Drains::add(Drain drain) {
    const auto same = std::ranges::find_if(record_.drains, [&](const Drain& other) {
        return other.source != Source::File && drain.is_same_part(other);
    });
    if (same == record_.drains.end()) return record_.drains.push_back(std::move(drain));
    drain.places = same->places;
    drain.is_clear = same->is_clear;
    *same = std::move(drain);
}

void Drains::remove(const Drain& drain) {
    std::erase_if(record_.drains,
                  [&](const Drain& own) { return own.source == drain.source && own.is_same_part(drain); });
    for (const Drain::Place& place : drain.places) {
        if (place.joins_switches) add_spare(std::min(place.near, place.far));
    }
}

void Drains::follow_file(const OperatorFile<ListFile>& file, const Fabric& fabric, Warnings& warnings) {
    if (file.is_unknown()) return;
    std::vector<ListedParts> lines =
        file.contents ? parts_by_line(*file.contents, fabric) : std::vector<ListedParts>();
    std::multimap<std::string, Drain, std::less<>> before;
    for (Drain& drain : std::exchange(record_.drains, {})) {
        if (drain.source == Source::File) {
            before.emplace(drain.words, drain);
        } else {
            record_.drains.push_back(std::move(drain));
        }
    }
    LineWarnings faults(file.contents ? file.contents->source : "", warnings);
    unknown_lines_.clear();
    for (ListedParts& listed : lines) {
        const std::string words(part_of_line(listed.line));
        for (const Part& part : listed.parts) {
            Drain drain = Drain::of(fabric, part, Source::File, words);
            const auto [first, end] = before.equal_range(words);
            const auto known =
                std::find_if(first, end, [&](const auto& old) { return old.second.is_same_part(drain); });
            record_.drains.push_back(known != end ? known->second : std::move(drain));
        }
        if (listed.fault.empty()) continue;
        const auto [first, end] = before.equal_range(words);
        for (auto old = first; old != end; ++old) record_.drains.push_back(old->second);
        if (first != end) continue;
        listed.warn_of_fault(faults);
        unknown_lines_.push_back(std::move(listed));
    }
    // The file explains what was only inferred while it could not be read.
    const std::vector<Drain> drains = all();
    std::erase_if(record_.drains, [&](const Drain& drain) {
        const auto lists_it = [&](const Drain& other) {
            return other.source == Source::File && other.is_same_part(drain);
        };
        return drain.source == Source::Tables && std::ranges::any_of(drains, lists_it);
    });
    // Until routes are back on the parts whose lines have gone.
    for (const Drain& drain : all()) before.erase(drain.words);
    for (const auto& [words, old] : before) {
        for (const Drain::Place& place : old.places) {
            if (place.joins_switches) add_spare(std::min(place.near, place.far));
        }
    }
}

std::vector<std::string> Drains::take_over(const InForce& held, const Fabric& fabric, const Engine& engine,
                                           const Request& request) {
    std::vector<std::string> lines;
    std::vector<Drain> drains = all();
    if (std::ranges::any_of(drains, [](const Drain& drain) { return drain.source != Source::File; })) {
        const std::vector<double> load = verify(fabric, {held.tables.unicast}, request.options.threads).load;
        const Fabric drained = with_drained(fabric, drains);
        const SwitchGraph usable = SwitchGraph::usable(drained);
        std::erase_if(drains, [&](const Drain& drain) {
            const auto is_back = [&](ChannelId id) {
                return is_loaded(fabric, load, id) && usable.target(id) == kNone;
            };
            if (drain.source == Source::File || std::ranges::none_of(drain.channels_in(fabric), is_back))
                return false;
            lines.push_back(
                fmt::format("{} was drained here, but the tables in force use it, so it counts as undrained; "
                            "do not pull it",
                            drain.name));
            return true;
        });
    }
    for (Drain& drain : drains_shown_by(held, with_drained(fabric, drains), record_.spare, engine, request)) {
        lines.push_back(
            fmt::format("{} counts as drained, since the tables in force keep off it; `ibweave undrain` puts "
                        "it back to use",
                        drain.name));
        drains.push_back(std::move(drain));
    }
    record_.drains = std::move(drains);
    const std::set<PortKey> known = ends();
    for (Drain& drain : drains_marked_in(held, fabric, request.options.threads)) {
        if (known.contains(drain.places.front().near)) continue;
        lines.push_back(
            fmt::format("{} counts as drained, since the last master has marked it so; `ibweave "
                        "undrain` puts it back to use",
                        drain.name));
        record_.drains.push_back(std::move(drain));
    }
    return lines;
}

void Drains::name_marked_parts(const Fabric& fabric) {
    const auto is_back = [&](const Drain& drain) {
        return is_bare_mark(drain) && !drain.channels_in(fabric).empty();
    };
    std::vector<ChannelId> channels;
    for (const Drain& drain : all()) {
        if (is_back(drain)) channels.push_back(drain.channels_in(fabric).front());
    }
    std::erase_if(record_.drains, is_back);
    if (!channels.empty()) add_marked_parts(fabric, channels, record_.drains);
}

void Drains::excuse_gaps(const Fabric& fabric, Routing& routing) const {
    std::set<std::pair<PortKey, PortKey>> absent;
    for (const Drain& drain : all()) {
        for (const Drain::Place& place : drain.places) {
            if (place.joins_switches && cabled_channel(fabric, place.near) == kNone)
                absent.insert(std::minmax(place.near, place.far));
        }
    }
    if (absent.empty()) return;
    std::vector<MissingCable>& gaps = routing.miscabling.missing;
    for (const auto& [a, b] : absent) {
        const auto switches = pair_of(fabric.find_switch(a.first), fabric.find_switch(b.first));
        for (MissingCable& gap : gaps) gap.count -= pair_of(gap.a, gap.b) == switches && gap.count > 0;
    }
    std::erase_if(gaps, [](const MissingCable& gap) { return gap.count == 0; });
    routing.missing_cables = describe_gaps(fabric, routing.miscabling);
}

void Drains::note_target(const RoutedFabric& routed, const std::vector<CableId>& inactive, bool is_reached) {
    const Fabric& fabric = routed.fabric;
    const std::vector<double>& load = routed.routing.verdict.load;
    for (Drain& drain : record_.drains) drain.is_clear &= !carries_traffic(routed, drain);
    const std::set<PortKey> drained = ends();
    std::vector<PortKey>& spare = record_.spare;
    if (is_reached) spare.clear();
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& link = fabric.channels()[id];
        if (link.joins_switches() && link.from < link.to &&
            (!is_loaded(fabric, load, id) || std::ranges::binary_search(inactive, link.cable)))
            spare.push_back(key_of(fabric, id));
    }
    std::erase_if(spare, [&](const PortKey& end) { return drained.contains(end); });
    std::ranges::sort(spare);
    spare.erase(std::unique(spare.begin(), spare.end()), spare.end());
}

void Drains::note_settled(const RoutedFabric& routed) {
    for (Drain& drain : record_.drains) drain.is_clear = !carries_traffic(routed, drain);
}

std::string what_keeps(const RoutedFabric& routed, const SwitchGraph& usable, const Drain& drain) {
    const Fabric& fabric = routed.fabric;
    std::string reason;
    for (const ChannelId id : drain.channels_in(fabric)) {
        const Channel& port = fabric.channels()[id];
        if (!port.joins_switches()) {
            if (fabric.endpoints()[port.endpoint].is_host()) return "a host is cabled to it";
        } else if (is_loaded(fabric, routed.routing.verdict.load, id)) {
            return usable.target(id) != kNone ? "host traffic has no other way"
                                              : "its routes cannot move now";
        } else if (!drain.whole_switch && usable.target(id) != kNone) {
            reason = "it is the only way to a switch";
        }
    }
    return routed.is_refused ? "the engine has refused the fabric" : reason;
}

}  // namespace ibweave
