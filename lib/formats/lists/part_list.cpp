#include "formats/lists/part_list.h"

#include <set>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/lists/hostlist.h"
#include "formats/naming.h"

namespace ibweave {
namespace {

SwitchId only_switch(const Fabric& fabric, const std::vector<EndpointId>& found) {
    if (found.size() > 1) {
        throw Error("{} and {} have the same description, or start it alike; name the switch by its GUID",
                    switch_name(fabric, fabric.endpoints()[found[0]].at),
                    switch_name(fabric, fabric.endpoints()[found[1]].at));
    }
    return fabric.endpoints()[found.at(0)].at;
}

Part cable_part(const Fabric& fabric, SwitchId at, std::uint64_t port) {
    const unsigned port_count = fabric.switches()[at].port_count;
    if (port == 0 || port > port_count) {
        throw Error("{} has ports 1 to {}, not {}; correct the port", switch_name(fabric, at), port_count,
                    port);
    }
    const ChannelId channel = fabric.channel_id(at, static_cast<Port>(port));
    if (fabric.channels()[channel].cable == kNone) {
        throw Error("{} has no cable; name a port that has one", port_name(fabric, channel));
    }
    return {at, static_cast<Port>(port)};
}

// Empty when no switch is called that.
std::optional<Part> part_called(const Names& names, std::string_view text) {
    // A description may itself end in something like a port, so the whole text goes first.
    if (const std::vector<EndpointId> whole = names.find(text); !whole.empty())
        return Part{only_switch(names.fabric(), whole)};
    const NamedPort named = names.find_port(text);
    if (named.node.empty()) return std::nullopt;
    return cable_part(names.fabric(), only_switch(names.fabric(), named.node), named.port);
}

// Returns "leaf-3:[7-8,11]" for "leaf-3:7-8,11", so that ports expand as a hostlist does.
std::string with_bracketed_ports(std::string_view text) {
    constexpr std::string_view kOfRanges = "0123456789,-";
    std::string bracketed;
    while (!text.empty()) {
        const char letter = text.front();
        bracketed += letter;
        text.remove_prefix(1);
        std::string_view ports = text.substr(0, letter == ':' ? text.find_first_not_of(kOfRanges) : 0);
        // What follows the last comma may be the start of another name.
        if (ports.ends_with(',') || (ports.size() < text.size() && text[ports.size()] != ' '))
            ports = ports.substr(0, ports.find(',') == std::string_view::npos ? 0 : ports.rfind(','));
        if (!ports.empty()) bracketed += fmt::format("[{}]", ports);
        text.remove_prefix(ports.size());
    }
    return bracketed;
}

// Empty unless each name is a part. `unknown` is then the first that is none.
std::vector<Part> parts_expanded(const Names& names, std::string_view list, std::string& unknown) {
    // Expanding costs the subnet manager time, whether or not the names exist.
    constexpr std::size_t kMostPartsOfALine = 1024;
    std::vector<Part> parts;
    for (const std::string& name : expand_hostlist(with_bracketed_ports(list), kMostPartsOfALine)) {
        const std::optional<Part> part = part_called(names, name);
        if (!part) {
            unknown = name;
            return {};
        }
        parts.push_back(*part);
    }
    return parts;
}

// Likewise.
std::vector<Part> parts_called(const Names& names, std::string_view text, std::string& unknown) {
    if (const std::optional<Part> part = part_called(names, text)) return {*part};
    unknown = text;
    if (text.find_first_of("[,:") == std::string_view::npos || text.find('#') != std::string_view::npos)
        return {};
    std::vector<Part> parts = parts_expanded(names, text, unknown);
    // "leaf-3[7-8]" may also be two ports of leaf-3.
    const std::size_t bracket = text.rfind('[');
    if (bracket == std::string_view::npos || !text.ends_with(']') ||
        names.find(text.substr(0, bracket)).empty())
        return parts;
    if (!parts.empty())
        throw Error(
            "\"{}\" fits both switches and ports; write ports after a colon, or each switch by itself",
            printable(text));
    return parts_expanded(names, fmt::format("{}:{}", text.substr(0, bracket), text.substr(bracket)),
                          unknown);
}

[[noreturn]] void refuse_part(std::string_view text) {
    throw Error(
        "\"{}\" names no switch of the fabric; give a description, GUID or LID, with :PORT or :LABEL for a "
        "cable",
        printable(text));
}

// Descriptions may hold '#' too, so a comment starts at the last one that leaves the name of a part.
std::vector<Part> parts_before_comment(const Names& names, std::string_view line) {
    constexpr std::size_t kLongestParts = 1024;
    if (line.substr(0, line.find('#')).size() > kLongestParts)
        throw Error("the line is longer than the limit of {} bytes; put its parts on several", kLongestParts);
    for (line = line.substr(0, kLongestParts);; line = trimmed(line.substr(0, line.rfind('#')))) {
        std::string unknown;
        if (std::vector<Part> parts = parts_called(names, line, unknown); !parts.empty()) return parts;
        if (line.find('#') == std::string_view::npos) refuse_part(unknown);
    }
}

}  // namespace

std::vector<Part> find_parts(const Fabric& fabric, std::string_view text) {
    std::string unknown;
    std::vector<Part> parts = parts_called(Names(fabric, Names::Among::Switches), text, unknown);
    if (parts.empty()) refuse_part(unknown);
    return parts;
}

std::vector<ListedParts> parts_by_line(const ListFile& list, const Fabric& fabric) {
    // This runs inside the subnet manager.
    constexpr unsigned kMaxListedParts = 16384;
    const Names names(fabric, Names::Among::Switches);
    std::vector<ListedParts> lines;
    std::set<std::pair<SwitchId, std::optional<Port>>> seen;
    unsigned count = 0;
    list.for_each_line([&](unsigned number, std::string_view line) {
        ListedParts& listed = lines.emplace_back(ListedParts{number, std::string(line)});
        try {
            listed.parts = parts_before_comment(names, line);
        } catch (const Error& error) {
            listed.fault = error.what();
        }
        count += std::max<std::size_t>(listed.parts.size(), 1);
        if (count > kMaxListedParts) {
            throw Error("{}:{}: more parts than the limit of {}; list whole switches instead of their cables",
                        list.source, number, kMaxListedParts);
        }
        std::erase_if(listed.parts,
                      [&](const Part& part) { return !seen.emplace(part.at, part.port).second; });
    });
    return lines;
}

std::vector<Part> parts_in(const ListFile& list, const Fabric& fabric, Warnings& warnings) {
    std::vector<Part> parts;
    LineWarnings faults(list.source, warnings);
    for (const ListedParts& listed : parts_by_line(list, fabric)) {
        if (!listed.fault.empty()) listed.warn_of_fault(faults);
        parts.insert(parts.end(), listed.parts.begin(), listed.parts.end());
    }
    return parts;
}

}  // namespace ibweave
