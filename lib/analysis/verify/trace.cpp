#include "analysis/verify/trace.h"

#include <strings.h>

#include <array>
#include <charconv>
#include <functional>

#include "analysis/verify/path.h"
#include "analysis/verify/sl2vl_index.h"
#include "fabric/error.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

std::optional<std::uint64_t> whole_number(std::string_view digits, int base) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    return error == std::errc{} && end == digits.data() + digits.size() ? std::optional(value) : std::nullopt;
}

// Decimal, or hexadecimal after "0x", "H-" or "S-", or when it is as long as a GUID.
std::optional<std::uint64_t> lid_or_guid(std::string_view text) {
    constexpr std::size_t kGuidDigits = 16;
    for (const std::string_view prefix : {"0x", "0X", "H-", "S-"}) {
        const bool is_id = prefix[1] == '-';
        if (text.starts_with(prefix) && (!is_id || text.size() == kGuidDigits + 2)) {
            return whole_number(text.substr(2), 16);
        }
    }
    return whole_number(text, text.size() == kGuidDigits ? 16 : 10);
}

bool same_but_for_case(std::string_view a, std::string_view b) {
    return a.size() == b.size() && strncasecmp(a.data(), b.data(), a.size()) == 0;
}

// The ports that fit the strictest rule that any fits.
std::vector<EndpointId> endpoints_meant(const Fabric& fabric, std::string_view text) {
    const std::optional<std::uint64_t> number = lid_or_guid(text);
    const auto name = [&](EndpointId id) -> std::string_view { return fabric.endpoint_node(id).description; };
    const std::array<std::function<bool(EndpointId)>, 5> rules{
        [&](EndpointId id) { return number == raw(fabric.endpoints()[id].guid); },
        [&](EndpointId id) { return number == raw(fabric.endpoint_node(id).guid); },
        [&](EndpointId id) { return name(id) == text; },
        [&](EndpointId id) { return same_but_for_case(name(id), text); },
        [&](EndpointId id) { return same_but_for_case(name(id).substr(0, name(id).find(' ')), text); }};
    std::vector<EndpointId> found;
    for (const auto& fits : rules) {
        for (EndpointId id{0}; id < fabric.endpoints().size(); ++id) {
            if (fits(id)) found.push_back(id);
        }
        if (!found.empty()) break;
    }
    return found;
}

}  // namespace

Trace trace_route(const Fabric& fabric, const Tables& tables, Lid from, Lid to, std::optional<Sl> sl) {
    const EndpointId sender = fabric.endpoint_of(from);
    const Endpoint& source = fabric.endpoints()[sender];
    Trace trace;
    trace.sl = sl ? *sl : tables.path_sl ? tables.path_sl(from, to) : Sl{0};
    if (sender == fabric.endpoint_of(to)) return trace;
    const auto blocks = [&](Sl2VlMap sl2vl, ChannelId channel, const std::string& place) {
        if (fabric.channels()[channel].cable == kNone) return false;
        const unsigned vls = fabric.cable_of(channel).vls;
        if (raw(sl2vl.vl(trace.sl)) < vls) return false;
        trace.problem = analysis::blocked_text(place, sl2vl, trace.sl, vls);
        return true;
    };
    const Sl2VlMap injection = tables.sl2vl.injection(sender);
    trace.first_vl = injection.vl(trace.sl);
    if (blocks(injection, fabric.channel_id(source.at, source.switch_port), endpoint_name(fabric, sender)))
        return trace;
    const PacketPath path = follow_path(fabric, tables.unicast, sender, to);
    Port in = source.switch_port;
    for (const ChannelId out : path.channels) {
        const Sl2VlMap sl2vl = tables.sl2vl.turn(in, out);
        trace.hops.push_back({in, out, sl2vl.vl(trace.sl)});
        if (blocks(sl2vl, out, port_name(fabric, out))) return trace;
        in = fabric.channels()[out].peer_port;
    }
    trace.problem = path_problem(fabric, tables.unicast, path, to);
    return trace;
}

Lid find_lid(const Fabric& fabric, std::string_view text) {
    const std::optional<std::uint64_t> number = lid_or_guid(text);
    if (number && *number <= kMaxUnicastLid && fabric.endpoint_of(static_cast<Lid>(*number)) != kNone) {
        return static_cast<Lid>(*number);
    }
    const std::vector<EndpointId> found = endpoints_meant(fabric, text);
    if (found.empty()) {
        throw Error("no port has the name, GUID or LID \"{}\"; give one that the fabric lists",
                    printable(text));
    }
    const auto lid = [&](std::size_t index) { return fabric.endpoints()[found[index]].lid; };
    if (found.size() > 1) {
        throw Error(
            "\"{}\" fits {} ports, such as {} with LID {} and {} with LID {}; give a port GUID or a LID",
            printable(text), found.size(), endpoint_name(fabric, found[0]), raw(lid(0)),
            endpoint_name(fabric, found[1]), raw(lid(1)));
    }
    if (lid(0) == kNoLid) throw Error("{} has no LID; bring its port up", endpoint_name(fabric, found[0]));
    return lid(0);
}

}  // namespace ibweave
