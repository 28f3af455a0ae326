#include "base/parallel.h"
#include "fabric/names.h"
#include "tools/cli/common/json_parts.h"
#include "tools/cli/counters/counters_output.h"

namespace ibweave {
namespace {

using counters::Diagnosis;
using nlohmann::ordered_json;

constexpr std::array<const char*, 5> kDoubtNames{"", "absent", "stuck", "cleared", "absurd"};
constexpr std::array<const char*, 3> kRootKindNames{"hot_host", "slow_host", "hot_cable"};
constexpr std::array<const char*, 6> kIntervalNames{"none",    "unknown", "given",
                                                    "samples", "files",   "ibdiagnet"};

// An ordered object that grows copies all that it holds.
void make_room(ordered_json& object, std::size_t keys) {
    object.get_ref<ordered_json::object_t&>().reserve(object.size() + keys);
}

ordered_json place_json(const Sides& sides, SideId side) {
    ordered_json json = port_json(sides.node(side), sides.end(side).port);
    make_room(json, 5);
    json["far_end"] = port_json(sides.node(far_side(side)), sides.end(far_side(side)).port);
    return json;
}

// Those that are not zero, or are in doubt.
ordered_json counts_json(const counters::PortActivity& port) {
    ordered_json json = ordered_json::object();
    for (const CounterInfo& counter : kCounters) {
        for (const auto& [key, count] :
             {std::pair("total", port.total[counter.id]), std::pair("rise", port.rise[counter.id])}) {
            if (count.value > 0) json[counter.name][key] = count.value;
            if (count.doubt > counters::Doubt::Absent)
                json[counter.name]["doubt"] = kDoubtNames[raw(count.doubt)];
        }
    }
    return json;
}

ordered_json activity_json(const Diagnosis& diagnosis, SideId side) {
    const counters::PortActivity& port = diagnosis.activity.ports[side];
    ordered_json json = place_json(diagnosis.sides, side);
    json["busy"] = number_or_null(port.busy);
    json["waiting"] = number_or_null(port.waiting);
    json["seconds_waited"] = diagnosis.seconds_waited[side];
    json["counters"] = counts_json(port);
    return json;
}

// A hundred trees of thousands of ports are too many to spell out, so `rows` gives each side's place in
// "ports".
ordered_json root_json(const Diagnosis& diagnosis, const counters::Root& root,
                       const std::vector<std::size_t>& rows) {
    const Fabric& fabric = diagnosis.sides.fabric();
    const auto host = [&](EndpointId id) { return guid_text(fabric.endpoints()[id].guid); };
    const auto job = [&](std::size_t index) { return diagnosis.jobs[index].name; };
    const counters::RootJobs& jobs = diagnosis.jobs_by_root[&root - diagnosis.roots.data()];
    ordered_json json = activity_json(diagnosis, root.port);
    make_room(json, 10);
    json["kind"] = kRootKindNames[raw(root.kind)];
    json["routing_can_cure"] = root.host == kNone;
    json["sure"] = root.is_sure;
    json["host"] = root.host == kNone ? ordered_json() : endpoint_json(fabric, root.host);
    json["tree"] = json_of_each(root.tree, [&](SideId side) { return rows[side]; });
    json["senders"] = json_of_each(root.senders, host);
    json["victims"] = json_of_each(root.victims, host);
    json["victim_gbps"] = root.victim_gbps;
    json["causing_jobs"] = json_of_each(jobs.causing, job);
    json["held_up_jobs"] = json_of_each(jobs.held_up, job);
    return json;
}

}  // namespace

ordered_json diagnosis_json(const Diagnosis& diagnosis, const std::vector<std::string>& sources) {
    const counters::Activity& activity = diagnosis.activity;
    const auto port = [&](SideId side) { return activity_json(diagnosis, side); };
    const auto errors = [&](const counters::PortErrors& found) {
        ordered_json json = port(found.side);
        json["far_end"]["counters"] = counts_json(activity.ports[far_side(found.side)]);
        json.update({{"errors", found.total}, {"new_errors", found.rise}, {"rising", found.is_rising}});
        return json;
    };
    const std::vector<SideId> listed = diagnosis.ports_by_waiting();
    std::vector<std::size_t> rows(diagnosis.sides.size());
    for (std::size_t row = 0; row < listed.size(); ++row) rows[listed[row]] = row;
    ordered_json json{
        {"headline", diagnosis.headline()},
        {"sources", sources},
        {"interval_seconds", activity.has_rates() ? ordered_json(activity.seconds) : ordered_json()},
        {"interval_from", kIntervalNames[raw(activity.interval)]}};
    json.update(size_json(diagnosis.sides.fabric()));
    make_room(json, 12);
    json["cables_judged"] = diagnosis.cables.were_judged;
    json["caveats"] = diagnosis.caveats();
    json["bad_cables"] = json_of_each(diagnosis.cables.bad, errors);
    json["roots"] = json_of_each(
        diagnosis.roots, [&](const counters::Root& root) { return root_json(diagnosis, root, rows); });
    json["arriving_errors"] = json_of_each(diagnosis.cables.arriving, errors);
    const auto unplaced = [&](const counters::UnplacedErrors& found) {
        ordered_json each = port_json(diagnosis.sides.fabric().plan().nodes[found.at.node], found.at.port);
        each["counters"] = counts_json(found.errors);
        return each;
    };
    json["down_ports"] = json_of_each(diagnosis.cables.down_ports, unplaced);
    json["errors_in_sums"] = json_of_each(diagnosis.cables.sums, unplaced);
    json["link_failures"] = json_of_each(diagnosis.cables.downed, errors);
    json["old_errors"] = json_of_each(diagnosis.cables.old, errors);
    ordered_json::array_t ports(listed.size());
    parallel_for(listed.size(), 0, [&](std::size_t row, unsigned) { ports[row] = port(listed[row]); });
    json["ports"] = std::move(ports);
    return json;
}

}  // namespace ibweave
