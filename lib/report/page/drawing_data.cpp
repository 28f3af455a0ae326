#include "report/page/drawing_data.h"

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/counts.h"
#include "base/printable.h"
#include "report/arrangement.h"
#include "report/summary.h"

namespace ibweave::report {
namespace {

using Json = nlohmann::json;

std::string hex_digits(Guid guid) {
    return fmt::format("{:016x}", raw(guid));
}

Json nodes_data(const Fabric& fabric, const std::vector<std::string>& labels) {
    Json nodes = Json::array();
    for (const Node& node : fabric.plan().nodes) {
        Json& data =
            nodes.emplace_back(Json{{"name", visible(node.description)}, {"guid", hex_digits(node.guid)}});
        if (node.system_guid != node.guid && node.system_guid != Guid{})
            data["system"] = hex_digits(node.system_guid);
        for (const Address& address : node.addresses) {
            if (address.guid != node.guid)
                data["guids"][std::to_string(raw(address.port))] = hex_digits(address.guid);
        }
        for (const auto& [port, label] : node.port_labels)
            data["labels"][std::to_string(raw(port))] = visible(label);
    }
    for (SwitchId id{0}; id < labels.size(); ++id) {
        Json& data = nodes[fabric.switches()[id].node + std::size_t{0}];
        data["place"] = std::uint32_t{id};
        data["label"] = labels[id];
        data["short"] = visible(without_model(fabric.switch_node(id).description));
    }
    for (const Endpoint& endpoint : fabric.endpoints()) {
        if (endpoint.kind == EndpointKind::Service) nodes[endpoint.node + std::size_t{0}]["service"] = true;
    }
    return nodes;
}

// `states` are by cable.
void add_counters(const counters::Diagnosis& found, std::vector<std::string>& states) {
    for (const counters::PortErrors& cable : found.cables.bad)
        states[cable_at(cable.side)] += ", bad: " + count_text(cable.total) + " errors";
    for (const counters::Root& root : found.roots) states[cable_at(root.port)] += ", a root of congestion";
    for (SideId side{0}; side < found.sides.size(); side = side + 2) {
        const counters::PortActivity &a = found.activity.ports[side],
                                     &b = found.activity.ports[far_side(side)];
        if (const std::optional<double> busy = std::max(a.busy, b.busy))
            states[cable_at(side)] += ", up to " + percent_text(*busy) + " busy";
        if (const double waiting = std::max(a.waiting, b.waiting).value_or(0); waiting >= counters::kIdle)
            states[cable_at(side)] += ", waits " + percent_text(waiting);
    }
}

// On the cables that are some job's busiest: who loads them, in times their rate.
void add_jobs(const Fabric& fabric, const RunningJobs& running, std::vector<std::string>& states) {
    for (const auto& [name, pattern] :
         {std::pair("rings", &running.ring), std::pair("all-to-all", &running.all_to_all)}) {
        std::map<CableId, const Service*> busiest;
        for (const Service& service : pattern->jobs) {
            if (service.ways.empty()) continue;
            const Service*& worst = busiest[fabric.channels()[service.busiest.port].cable];
            if (worst == nullptr || service.busiest_load > worst->busiest_load) worst = &service;
        }
        for (const auto& [cable, service] : busiest)
            states[cable] += fmt::format(
                "; in {}: {}", name, running.sharing_words(*pattern, service->busiest, running.jobs.size()));
    }
}

// Each is [node, port, node, port, rate and state], and between switches with tables the load from each end.
Json cables_data(const Survey& survey) {
    const Fabric& fabric = *survey.fabric;
    std::vector<std::string> states;
    for (const Cable& cable : fabric.plan().cables) {
        states.push_back(rate_words(cable.rate) + (cable.active ? "" : ", not Active") +
                         (cable.healthy ? "" : ", unhealthy"));
    }
    for (const SlowCable& slow : survey.inspection.slow_cables)
        states[fabric.channels()[slow.channel].cable] += ", slow";
    if (survey.counters) add_counters(*survey.counters, states);
    if (survey.running.knows_routes) add_jobs(fabric, survey.running, states);
    Json cables = Json::array();
    for (CableId id{0}; id < states.size(); ++id) {
        const auto [a, b] = switch_first(fabric.plan(), id);
        Json& data = cables.emplace_back(
            Json{std::uint32_t{a.node}, raw(a.port), std::uint32_t{b.node}, raw(b.port), states[id]});
        if (!survey.knows_routes() || switch_of(fabric, b.node) == kNone) continue;
        for (const CableEnd end : {a, b})
            data.push_back(std::llround(
                survey.routing->weighted_load[fabric.channel_id(switch_of(fabric, end.node), end.port)]));
    }
    return cables;
}

// Each is [node, its likely ports, node, its likely ports, cables].
Json gaps_data(const Survey& survey) {
    Json gaps = Json::array();
    for (const Gap& gap : survey.inspection.gaps) {
        Json& data = gaps.emplace_back();
        for (const GapEnd* end : {&gap.a, &gap.b}) {
            data.push_back(std::uint32_t{survey.fabric->switches()[end->at].node});
            data.push_back(likely_port_words(*survey.fabric, *end, gap.count));
        }
        data.push_back(gap.count);
    }
    return gaps;
}

// The cables of its hosts, and for each pattern those between switches that it uses.
Json jobs_data(const Survey& survey) {
    const auto& channels = survey.fabric->channels();
    const auto cables_of = [&](const Service& service, bool between_switches) {
        std::set<std::uint32_t> cables;
        for (const Way way : service.ways) {
            if (channels[way.port].joins_switches() == between_switches &&
                (!between_switches || survey.running.knows_routes))
                cables.insert(channels[way.port].cable);
        }
        return cables;
    };
    const RunningJobs& running = survey.running;
    Json jobs = Json::array();
    for (std::size_t i = 0; i < running.jobs.size(); ++i) {
        jobs.push_back({{"name", visible(running.jobs[i].name)},
                        {"hosts", cables_of(running.ring.jobs[i], false)},
                        {"ring", cables_of(running.ring.jobs[i], true)},
                        {"alltoall", cables_of(running.all_to_all.jobs[i], true)}});
    }
    return jobs;
}

}  // namespace

std::string drawing_data(const Survey& survey, const std::vector<std::string>& labels) {
    const Json data{{"nodes", nodes_data(*survey.fabric, labels)},
                    {"cables", cables_data(survey)},
                    {"gaps", gaps_data(survey)},
                    {"jobs", jobs_data(survey)}};
    std::string text;
    for (const char letter : data.dump()) {
        if (letter == '<') {
            text += "\\u003c";
        } else {
            text += letter;
        }
    }
    return text;
}

}  // namespace ibweave::report
