#include "inputs/drain.h"

#include <algorithm>

#include "base/error.h"
#include "fabric/names.h"
#include "inputs/json_text.h"

namespace ibweave {
namespace {

constexpr unsigned kRecordVersion = 1;

nlohmann::json drain_json(const Drain& drain) {
    nlohmann::json places = nlohmann::json::array();
    for (const Drain::Place& place : drain.places)
        places.push_back({{"near", place.near},
                          {"far", place.far},
                          {"gbps", place.gbps},
                          {"joins_switches", place.joins_switches}});
    nlohmann::json json{{"name", drain.name},
                        {"source", kDrainSources[raw(drain.source)]},
                        {"words", drain.words},
                        {"reason", drain.reason},
                        {"places", std::move(places)}};
    if (drain.whole_switch) json["switch"] = *drain.whole_switch;
    return json;
}

Drain drain_from(const nlohmann::json& json) {
    const auto* source = std::ranges::find(kDrainSources, json.at("source").get<std::string>());
    if (source == kDrainSources.end()) throw Error("a part has an unknown source");
    Drain drain{printable(json.at("name").get<std::string>()),
                static_cast<Drain::Source>(source - kDrainSources.begin()), json.at("words"),
                json.at("reason")};
    if (json.contains("switch")) drain.whole_switch = json.at("switch").get<Guid>();
    for (const nlohmann::json& place : json.at("places"))
        drain.places.push_back(
            {place.at("near"), place.at("far"), place.at("gbps"), place.at("joins_switches")});
    return drain;
}

}  // namespace

PortKey key_of(const Fabric& fabric, ChannelId channel) {
    return {fabric.switches()[fabric.channels()[channel].from].guid, fabric.channels()[channel].port};
}

bool has_cable_of(const Fabric& fabric, const std::vector<ChannelId>& channels, ChannelId id) {
    return std::ranges::any_of(
        channels, [&](ChannelId own) { return own == id || own == fabric.channels()[id].reverse; });
}

ChannelId cabled_channel(const Fabric& fabric, const PortKey& end) {
    const SwitchId at = fabric.find_switch(end.first);
    if (at == kNone || raw(end.second) > fabric.switches()[at].port_count ||
        fabric.channel(at, end.second).cable == kNone)
        return kNone;
    return fabric.channel_id(at, end.second);
}

Drain Drain::of(const Fabric& fabric, const Part& part, Source source, std::string words) {
    Drain drain{
        part.port ? port_name(fabric, fabric.channel_id(part.at, *part.port)) : switch_name(fabric, part.at),
        source, std::move(words)};
    if (!part.port) drain.whole_switch = fabric.switches()[part.at].guid;
    for (const Channel& port : fabric.ports(part.at)) {
        if (!part.has_cable_at(port)) continue;
        const ChannelId id = fabric.channel_id(part.at, port.port);
        drain.places.push_back({key_of(fabric, id),
                                port.joins_switches() ? key_of(fabric, port.reverse) : PortKey{},
                                fabric.cable_of(id).rate.gbps(), port.joins_switches()});
    }
    return drain;
}

std::vector<ChannelId> Drain::channels_in(const Fabric& fabric) const {
    std::vector<ChannelId> channels;
    const auto add = [&](const PortKey& end) {
        const ChannelId id = cabled_channel(fabric, end);
        if (id != kNone && !has_cable_of(fabric, channels, id)) channels.push_back(id);
    };
    if (const SwitchId at = whole_switch ? fabric.find_switch(*whole_switch) : kNone; at != kNone) {
        for (const Channel& port : fabric.ports(at)) add({*whole_switch, port.port});
    }
    for (const Place& place : places) {
        add(place.near);
        if (place.joins_switches) add(place.far);
    }
    return channels;
}

bool Drain::is_same_part(const Drain& other) const {
    if (whole_switch || other.whole_switch) return whole_switch == other.whole_switch;
    if (places.empty() || other.places.empty()) return false;
    return places.front().near == other.places.front().near ||
           places.front().near == other.places.front().far;
}

Fabric with_drained(const Fabric& fabric, const std::vector<Drain>& drains) {
    std::vector<CableId> cables;
    for (const Drain& drain : drains) {
        for (const ChannelId id : drain.channels_in(fabric)) cables.push_back(fabric.channels()[id].cable);
    }
    return cables.empty() ? fabric : with_unhealthy(fabric, cables);
}

std::string drain_record_text(const DrainRecord& record) {
    nlohmann::json json{
        {"version", kRecordVersion}, {"drains", nlohmann::json::array()}, {"spare", record.spare}};
    for (const Drain& drain : record.drains) json["drains"].push_back(drain_json(drain));
    return json_text(json) + '\n';
}

DrainRecord drain_record_in(const StateFile& file, Warnings& warnings) {
    try {
        const nlohmann::json json = nlohmann::json::parse(file.text);
        if (json.at("version") != kRecordVersion) throw Error("a later release wrote it");
        DrainRecord record{{}, json.at("spare")};
        std::ranges::sort(record.spare);
        for (const nlohmann::json& drain : json.at("drains")) record.drains.push_back(drain_from(drain));
        return record;
    } catch (const std::exception& reason) {
        warnings.push_back(
            fmt::format("{} is ignored, and the drained parts are inferred from the tables: {}; check them "
                        "in `ibweave status`",
                        file.source, reading_fault(reason)));
        return {};
    }
}

}  // namespace ibweave
