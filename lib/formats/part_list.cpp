#include "formats/part_list.h"

#include <set>

#include "fabric/names.h"
#include "formats/line_reader.h"
#include "formats/naming.h"

namespace ibweave {
namespace {

// kNone when no switch is called that.
SwitchId switch_called(const Fabric& fabric, std::string_view text) {
    const std::vector<SwitchId> found = switches_named(fabric, text);
    if (found.size() > 1) {
        throw Error("{} and {} have the same description; name the switch by its GUID",
                    switch_name(fabric, found[0]), switch_name(fabric, found[1]));
    }
    return found.empty() ? kNone : found.front();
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
std::optional<Part> part_called(const Fabric& fabric, std::string_view text) {
    // A description may itself end in something like a port, so the whole text goes first.
    if (const SwitchId id = switch_called(fabric, text); id != kNone) return Part{id};
    const std::size_t mark = text.find_last_of(":[/");
    if (mark == std::string_view::npos) return std::nullopt;
    Scanner suffix(text.substr(mark + 1));
    const Number port = suffix.decimal();
    if (!port || (text[mark] == '[' && !suffix.eat("]")) || !suffix.done()) return std::nullopt;
    const SwitchId id = switch_called(fabric, text.substr(0, mark));
    if (id == kNone) return std::nullopt;
    return cable_part(fabric, id, *port);
}

// Descriptions may hold '#' too, so a comment starts at the last one that leaves the name of a part.
Part part_before_comment(const Fabric& fabric, std::string_view line) {
    constexpr std::size_t kLongestPart = 256;
    line = line.substr(0, kLongestPart);
    for (std::size_t mark = line.rfind('#'); mark != std::string_view::npos; mark = line.rfind('#')) {
        if (const std::optional<Part> part = part_called(fabric, line)) return *part;
        line = trimmed(line.substr(0, mark));
    }
    return find_part(fabric, line);
}

}  // namespace

Part find_part(const Fabric& fabric, std::string_view text) {
    if (const std::optional<Part> part = part_called(fabric, trimmed(text))) return *part;
    throw Error("\"{}\" names no switch of the fabric; give a GUID or a description, with :PORT for a cable",
                printable(text));
}

std::vector<Part> read_part_list(const std::filesystem::path& path, const Fabric& fabric,
                                 Warnings& warnings) {
    // Each line costs a pass over the switches, and this runs inside the subnet manager.
    constexpr unsigned kMaxListedParts = 16384;
    std::vector<Part> parts;
    std::set<std::pair<SwitchId, std::optional<Port>>> seen;
    LineReader lines(path, kListLimits, warnings);
    for (unsigned count = 0; lines.next();) {
        if (lines.line().empty() || lines.line().starts_with('#')) continue;
        if (++count > kMaxListedParts) {
            lines.fail("more parts than the limit of {}; list whole switches instead of their cables",
                       kMaxListedParts);
        }
        try {
            const Part part = part_before_comment(fabric, lines.line());
            if (seen.emplace(part.at, part.port).second) parts.push_back(part);
        } catch (const Error& error) {
            lines.warn("{} (the line is left out)", error.what());
        }
    }
    return parts;
}

}  // namespace ibweave
