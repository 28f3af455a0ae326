#include "formats/naming.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/text/scanner.h"

namespace ibweave {
namespace {

constexpr std::size_t kGuidDigits = 16;

// From 0002:c903:0000:0071, 00:02:c9:03:00:00:00:71 or fe80::2:c903:0:71.
Number guid_between_colons(std::string_view text) {
    std::string digits(text);
    const std::size_t colons = std::erase(digits, ':');
    if ((colons == 3 || colons == 7) && digits.size() == kGuidDigits &&
        text[kGuidDigits / (colons + 1)] == ':')
        return Scanner(digits).only(&Scanner::hex);
    std::array<unsigned char, 16> gid{};
    if (colons == 0 || inet_pton(AF_INET6, std::string(text).c_str(), gid.data()) != 1) return std::nullopt;
    std::uint64_t guid = 0;
    for (std::size_t at = 8; at < gid.size(); ++at) guid = guid << 8 | gid[at];
    return guid;
}

// From "9", "0x9" or "lid 9". kNoLid for anything else.
Lid lid_written(std::string_view text) {
    Scanner digits(text);
    if (digits.eat("lid") && !digits.eat(":")) digits.eat("=");
    const std::uint64_t number = digits.only(&Scanner::number).value_or(0);
    return number <= kMaxUnicastLid && text.size() < kGuidDigits ? static_cast<Lid>(number) : kNoLid;
}

std::string_view short_name(std::string_view description) {
    constexpr std::string_view kManaged = "MF0;";
    if (!description.starts_with(kManaged)) return Scanner(description).word();
    return description.substr(kManaged.size(), description.rfind(':') - kManaged.size());
}

Number port_written(const Node& node, std::string_view text) {
    if (const Number number = Scanner(text).only(&Scanner::decimal)) return number;
    for (const auto& [port, label] : node.port_labels) {
        if (same_but_for_case(label, text)) return raw(port);
    }
    return std::nullopt;
}

}  // namespace

std::vector<Guid> guids_written(std::string_view text) {
    constexpr std::size_t kMostDigitsOfAName = 8;
    if (const Number grouped = guid_between_colons(text)) return {Guid{*grouped}};
    Scanner digits(text);
    const bool is_hex = digits.eat("h-") || digits.eat("s-") || digits.eat("r-") || digits.has_hex_prefix() ||
                        text.size() == kGuidDigits;
    std::vector<Guid> guids;
    if (const Number decimal = digits.only(&Scanner::decimal); decimal && !is_hex)
        guids.push_back(Guid{*decimal});
    if (const Number hex = digits.only(&Scanner::hex); hex && (is_hex || text.size() > kMostDigitsOfAName))
        guids.push_back(Guid{*hex});
    return guids;
}

Names::Names(const Fabric& fabric, Among among) : fabric_(fabric), among_(among) {
    for (EndpointId id{0}; id < fabric.endpoints().size(); ++id) {
        if (!is_candidate(id)) continue;
        const auto add = [&](std::vector<EndpointId>& ids) {
            if (ids.empty() || ids.back() != id) ids.push_back(id);
        };
        const Node& node = fabric.endpoint_node(id);
        add(by_node_guid_[node.guid]);
        for (const std::string_view name : {trimmed(node.description), trimmed(node.own_description)}) {
            if (name.empty()) continue;
            add(by_description_[std::string(name)]);
            add(by_lower_case_[in_lower_case(name)]);
            add(by_short_name_[in_lower_case(short_name(name))]);
        }
    }
}

bool Names::is_candidate(EndpointId id) const {
    return id != kNone && (among_ == Among::All || fabric_.endpoints()[id].kind == EndpointKind::Switch);
}

std::vector<EndpointId> Names::find(std::string_view text) const {
    std::vector<EndpointId> found;
    const auto look_up = [&](const auto& lookup, const auto& key) {
        if (const auto at = lookup.find(key); found.empty() && at != lookup.end()) found = at->second;
    };
    const auto consider = [&](EndpointId id) {
        if (found.empty() && is_candidate(id)) found = {id};
    };
    const std::string_view name = trimmed(unquoted(text));
    if (name.empty()) return found;
    const std::vector<Guid> guids = guids_written(name);
    for (const Guid guid : guids) consider(fabric_.find_endpoint(guid));
    for (const Guid guid : guids) look_up(by_node_guid_, guid);
    look_up(by_description_, std::string(name));
    consider(fabric_.endpoint_of(lid_written(name)));
    look_up(by_lower_case_, in_lower_case(name));
    look_up(by_short_name_, in_lower_case(name));
    return found;
}

NamedPort Names::find_port(std::string_view text) const {
    constexpr std::size_t kLongestPort = 72;
    text = trimmed(text);
    // A description and a label may both hold the marks, so each is tried, from the last one back.
    for (std::size_t mark = text.size(); mark-- > 1 && text.size() - mark <= kLongestPort;) {
        Scanner after(text.substr(mark));
        const bool is_bracketed = text[mark] == '[' && text.ends_with(']');
        if (is_blank(text[mark]) ? !after.eat("port")
                                 : !(after.eat(":") || after.eat("/") || (is_bracketed && after.eat("["))))
            continue;
        const std::string_view port = trimmed(after.rest().substr(0, after.rest().size() - is_bracketed));
        std::vector<EndpointId> node = find(text.substr(0, mark));
        if (node.empty()) continue;
        if (const Number number = port_written(fabric_.endpoint_node(node[0]), port))
            return {std::move(node), *number};
    }
    return {};
}

Lid Names::find_lid(std::string_view text) const {
    if (const Lid lid = lid_written(trimmed(text)); is_candidate(fabric_.endpoint_of(lid))) return lid;
    std::vector<EndpointId> found = find(text);
    if (found.empty()) {
        const NamedPort named = find_port(text);
        std::copy_if(named.node.begin(), named.node.end(), std::back_inserter(found), [&](EndpointId id) {
            return named.port > 0 && raw(fabric_.endpoints()[id].node_port) == named.port;
        });
    }
    if (found.empty()) {
        throw Error("no port has the name, GUID or LID \"{}\"; give one that the fabric lists",
                    printable(text));
    }
    const auto lid = [&](std::size_t index) { return fabric_.endpoints()[found[index]].lid; };
    if (found.size() > 1) {
        throw Error(
            "\"{}\" fits {} ports, such as {} with LID {} and {} with LID {}; give a port GUID or a LID",
            printable(text), found.size(), endpoint_name(fabric_, found[0]), raw(lid(0)),
            endpoint_name(fabric_, found[1]), raw(lid(1)));
    }
    if (lid(0) == kNoLid) throw Error("{} has no LID; bring its port up", endpoint_name(fabric_, found[0]));
    return lid(0);
}

}  // namespace ibweave
