#include "inputs/stored_state.h"

#include <set>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/naming.h"
#include "inputs/json_text.h"
#include "routing/rules/carried_rule.h"

namespace ibweave {
namespace {

using Json = nlohmann::json;

constexpr unsigned kStateVersion = 1;
constexpr std::pair<const char*, std::vector<EndpointId> Roles::*> kHostRoles[]{
    {"compute", &Roles::compute}, {"io", &Roles::io}, {"routed_first", &Roles::routed_first}};

template <class Id, class Parts>
Json guids_json(const std::vector<Id>& ids, const Parts& parts) {
    Json guids = Json::array();
    for (const Id id : ids) guids.push_back(guid_text(parts[id].guid));
    return guids;
}

// A row for each link: its port, its arrival class, and then a layer and a rank for each class.
Json rule_json(const Fabric& fabric, const TurnRule& rule) {
    Json links = Json::object();
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& channel = fabric.channels()[id];
        if (!channel.joins_switches()) continue;
        std::vector<std::uint32_t> row{raw(channel.port), rule.arrival(id)};
        for (unsigned k = 0; k < rule.class_count(); ++k)
            row.insert(row.end(), {rule.layer(id, k), rule.rank(id, k)});
        links[guid_text(fabric.switches()[channel.from].guid)].push_back(row);
    }
    return {{"classes", rule.class_count()},
            {"binds_management", rule.binds_management},
            {"growth_order", guids_json(rule.growth_order, fabric.switches())},
            {"links", std::move(links)}};
}

Json rules_json(const Fabric& fabric, const TurnRule& rule) {
    Json json{{"rule", rule_json(fabric, rule)}};
    if (rule.wider_for_multicast) json["multicast_rule"] = rule_json(fabric, *rule.wider_for_multicast);
    return json;
}

Json unhealthy_json(const Fabric& fabric) {
    Json ports = Json::array();
    for (const Channel& channel : fabric.channels()) {
        if (channel.cable != kNone && !fabric.plan().cables[channel.cable].healthy)
            ports.push_back({guid_text(fabric.switches()[channel.from].guid), raw(channel.port)});
    }
    return ports;
}

// For each displaced LID: its port's GUID, its offset, and then the number of a switch and a port for each
// entry.
Json fit_json(const Fabric& fabric, const TrafficFit& fit) {
    Json rows = Json::array();
    Lid last = kNoLid;
    for (const TrafficFit::Entry& entry : fit.displaced) {
        const Endpoint& host = fabric.endpoints()[fabric.endpoint_of(entry.lid)];
        if (std::exchange(last, entry.lid) != entry.lid)
            rows.push_back(Json::array({guid_text(host.guid), raw(entry.lid) - raw(host.lid)}));
        rows.back().push_back(std::uint32_t{entry.at});
        rows.back().push_back(raw(entry.port));
    }
    return {{"served", fit.served}, {"displaced", std::move(rows)}};
}

class StateReader {
public:
    explicit StateReader(const Fabric& fabric) : fabric_(fabric) {}

    StoredState read(const Json& json) const {
        if (json.at("version") != kStateVersion) throw Error("a later release wrote it");
        RoutingState state{
            json.at("engine"),     {}, number(json.at("layers"), kMaxDataVls), {}, keys(json.at("path_sls")),
            json.at("fingerprint")};
        state.roles.roots = switches(json.at("roots"));
        for (const auto& [name, list] : kHostRoles) {
            for (const Json& port : json.at(name))
                (state.roles.*list).push_back(known(port, &Fabric::find_endpoint));
        }
        state.baseline = baseline(json.at("fresh_start"));
        if (json.contains("known_traffic")) state.fit = fit(json.at("known_traffic"));
        state.rule = rules(json);
        state.avoided = switches(json.value("avoided", Json::array()));
        state.is_kept = json.value("kept", false);
        state.is_unfinished = json.value("unfinished", false);
        StoredState stored{with_unhealthy(fabric_, cables(json.at("unhealthy"))), std::move(state)};
        if (json.contains("earlier"))
            stored.earlier = {stored.state.engine, {}, stored.state.layers, rules(json.at("earlier"))};
        return stored;
    }

private:
    static std::uint32_t number(const Json& value, std::uint32_t highest) {
        if (value.is_number_unsigned() && value.get<std::uint64_t>() <= highest) return value;
        throw Error("it has a value that is no number from 0 to {}", highest);
    }

    static Guid guid(const std::string& text) {
        const std::vector<Guid> written = guids_written(text);
        if (written.empty()) throw Error("\"{}\" is not a GUID", printable(text.substr(0, 40)));
        return written.front();
    }

    template <class Id>
    Id known(const std::string& text, Id (Fabric::*find)(Guid) const) const {
        const Id id = (fabric_.*find)(guid(text));
        if (id == kNone) throw Error("{} is not in the fabric", guid_text(guid(text)));
        return id;
    }

    std::vector<SwitchId> switches(const Json& guids) const {
        std::vector<SwitchId> ids;
        for (const Json& at : guids) ids.push_back(known(at, &Fabric::find_switch));
        return ids;
    }

    ChannelId channel(const std::string& switch_guid, const Json& port) const {
        const SwitchId at = known(switch_guid, &Fabric::find_switch);
        return fabric_.channel_id(at, static_cast<Port>(number(port, fabric_.switches()[at].port_count)));
    }

    std::vector<CableId> cables(const Json& ports) const {
        std::vector<CableId> found;
        for (const Json& port : ports)
            found.push_back(fabric_.channels()[channel(port.at(0), port.at(1))].cable);
        std::erase(found, CableId{kNone});
        return found;
    }

    TurnRule rule(const Json& json) const {
        TurnRule rule(SwitchGraph::cabled(fabric_),
                      std::max(1U, number(json.at("classes"), kMaxArrivalClasses)));
        rule.binds_management = json.at("binds_management");
        const std::vector<SwitchId>& order = rule.growth_order = switches(json.at("growth_order"));
        if (order.size() != fabric_.switches().size() ||
            std::set(order.begin(), order.end()).size() != order.size())
            throw Error("its rule is not for the switches of this fabric");
        for (const auto& [name, rows] : json.at("links").items()) {
            for (const Json& row : rows) {
                const ChannelId id = channel(name, row.at(0));
                rule.set_arrival(id, number(row.at(1), rule.class_count() - 1));
                for (unsigned k = 0; k < rule.class_count(); ++k)
                    rule.set(id, k, number(row.at(2 + 2 * k), kMaxDataVls - 1),
                             number(row.at(3 + 2 * k), kTopRank - 1));
            }
        }
        return rule;
    }

    TurnRule rules(const Json& json) const {
        TurnRule both = rule(json.at("rule"));
        if (json.contains("multicast_rule"))
            both.wider_for_multicast = std::make_shared<const TurnRule>(rule(json.at("multicast_rule")));
        return both;
    }

    static Baseline baseline(const Json& json) {
        const std::string method = json.at("method");
        if (printable(method) != method) throw Error("the method's name is not plain text");
        std::vector<ClassResult> served;
        for (const Json& row : json.value("served", Json::array())) {
            served.push_back(
                {static_cast<DemandClass::Kind>(number(row.at(0), raw(DemandClass::Kind::Tenants))),
                 std::max(1.0, row.at(1).get<double>())});
        }
        return {method,
                json.at("detours").get<bool>() ? Paths::Detours : Paths::Minimal,
                json.at("formula"),
                json.at("peaks"),
                number(json.at("hosts"), kMaxUnicastLid),
                json.at("gbps"),
                std::move(served)};
    }

    TrafficFit fit(const Json& json) const {
        TrafficFit fit{json.at("served")};
        std::ranges::sort(fit.served);
        for (const Json& row : json.at("displaced")) {
            // The host may have been switched off since.
            const EndpointId id = fabric_.find_endpoint(guid(row.at(0)));
            const unsigned offset = number(row.at(1), kMaxUnicastLid);
            if (id == kNone || offset >= fabric_.endpoints()[id].lid_count) continue;
            for (std::size_t i = 2; i < row.size(); i += 2) {
                fit.displaced.push_back({fabric_.endpoints()[id].lid_at(offset),
                                         static_cast<Port>(number(row.at(i + 1), raw(kNoPort))),
                                         SwitchId(number(row.at(i), fabric_.switches().size() - 1))});
            }
        }
        return fit;
    }

    static PathSlKeys keys(const Json& json) {
        PathSlKeys keys{static_cast<PathSlScheme>(number(json.at("scheme"), raw(PathSlScheme::Tenant)))};
        for (const Json& sl : json.at("sls")) keys.sls.push_back(static_cast<Sl>(number(sl, kSlCount - 1)));
        for (const auto& [port, key] : json.at("keys").items()) {
            keys.by_port[guid(port)] = {static_cast<std::uint16_t>(number(key.at(0), UINT16_MAX)),
                                        static_cast<std::uint16_t>(number(key.at(1), UINT16_MAX))};
        }
        return keys;
    }

    const Fabric& fabric_;
};

Json state_json(const Fabric& fabric, const RoutingState& state) {
    Json keys = Json::object();
    for (const auto& [port, key] : state.path_sl_keys.by_port)
        keys[guid_text(port)] = {key.group, key.member};
    Json json{{"version", kStateVersion},
              {"engine", state.engine},
              {"layers", state.layers},
              {"fingerprint", state.fingerprint},
              {"unhealthy", unhealthy_json(fabric)},
              {"roots", guids_json(state.roles.roots, fabric.switches())},
              {"path_sls",
               {{"scheme", state.path_sl_keys.scheme},
                {"sls", state.path_sl_keys.sls},
                {"keys", std::move(keys)}}}};
    const Baseline& last = state.baseline;
    json["fresh_start"] = {{"method", last.method},       {"detours", last.paths == Paths::Detours},
                           {"formula", last.has_formula}, {"peaks", last.peaks},
                           {"hosts", last.hosts},         {"gbps", last.gbps}};
    for (const ClassResult& result : last.served)
        json["fresh_start"]["served"].push_back({result.kind, result.excess});
    for (const auto& [name, list] : kHostRoles)
        json[name] = guids_json(state.roles.*list, fabric.endpoints());
    if (!state.fit.served.empty() || !state.fit.displaced.empty())
        json["known_traffic"] = fit_json(fabric, state.fit);
    if (!state.avoided.empty()) json["avoided"] = guids_json(state.avoided, fabric.switches());
    if (state.is_kept) json["kept"] = true;
    json.update(rules_json(fabric, state.rule));
    return json;
}

}  // namespace

std::string state_text(const Fabric& fabric, const RoutingState& state) {
    return state_json(fabric, state).dump() + '\n';
}

std::string unfinished_state_text(const Fabric& fabric, const RoutingState& state, const Previous* earlier) {
    Json json = state_json(fabric, state);
    json["unfinished"] = true;
    if (earlier != nullptr && earlier->state != nullptr && earlier->state->engine == state.engine) {
        json["earlier"] = rules_json(fabric, carried(earlier->state->rule, SwitchGraph::cabled(fabric),
                                                     FabricMatch(fabric, earlier->fabric)));
    }
    return json.dump() + '\n';
}

std::optional<StoredState> state_for(const ForwardingTables& tables, const StateFile& file,
                                     const Fabric& fabric, Warnings& warnings) {
    const auto ignore = [&](const std::exception& reason) {
        warnings.push_back(
            fmt::format("{} is ignored, and the turn rule is inferred from the tables: {}; remove the file",
                        file.source, reading_fault(reason)));
        return std::nullopt;
    };
    try {
        if (file.text.size() > kLargestState)
            throw Error("it is above the limit of {} MiB", kLargestState >> 20);
        StoredState stored = StateReader(fabric).read(Json::parse(file.text));
        if (stored.state.is_unfinished || stored.state.fingerprint == fingerprint(fabric, tables))
            return stored;
        return std::nullopt;
    } catch (const Json::exception& reason) {
        return ignore(reason);
    } catch (const Error& reason) {
        return ignore(reason);
    }
}

}  // namespace ibweave
