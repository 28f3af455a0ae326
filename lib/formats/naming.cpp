#include "formats/naming.h"

#include <strings.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "fabric/error.h"
#include "fabric/names.h"
#include "formats/scanner.h"

namespace ibweave {
namespace {

constexpr std::size_t kGuidDigits = 16;

Number whole_number(Scanner text, Number (Scanner::*read)()) {
    const Number number = (text.*read)();
    return text.done() ? number : std::nullopt;
}

bool same_but_for_case(std::string_view a, std::string_view b) {
    return a.size() == b.size() && strncasecmp(a.data(), b.data(), a.size()) == 0;
}

// How closely a name must fit: the number of the rules below that may be used.
enum class Fit : std::size_t { Exact = 3, Loose = 5 };

// Those of `candidates` that fit the strictest rule that any fits.
std::vector<EndpointId> endpoints_meant(const Fabric& fabric, const std::vector<EndpointId>& candidates,
                                        std::string_view text, Fit fit) {
    const std::vector<Guid> guids = guids_written(text);
    const auto is_written = [&](Guid guid) { return std::ranges::find(guids, guid) != guids.end(); };
    const auto name = [&](EndpointId id) { return trimmed(fabric.endpoint_node(id).description); };
    const std::array<std::function<bool(EndpointId)>, 5> rules{
        [&](EndpointId id) { return is_written(fabric.endpoints()[id].guid); },
        [&](EndpointId id) { return is_written(fabric.endpoint_node(id).guid); },
        [&](EndpointId id) { return name(id) == trimmed(text); },
        [&](EndpointId id) { return same_but_for_case(name(id), text); },
        [&](EndpointId id) { return same_but_for_case(name(id).substr(0, name(id).find(' ')), text); }};
    std::vector<EndpointId> found;
    for (std::size_t rule = 0; rule < raw(fit) && found.empty() && !text.empty(); ++rule)
        std::ranges::copy_if(candidates, std::back_inserter(found), rules[rule]);
    return found;
}

}  // namespace

std::vector<Guid> guids_written(std::string_view text) {
    constexpr std::size_t kMostDigitsOfAName = 8;
    Scanner digits(text);
    const bool is_hex =
        digits.eat("h-") || digits.eat("s-") || digits.has_hex_prefix() || text.size() == kGuidDigits;
    std::vector<Guid> guids;
    if (const Number decimal = whole_number(digits, &Scanner::decimal); decimal && !is_hex)
        guids.push_back(Guid{*decimal});
    if (const Number hex = whole_number(digits, &Scanner::hex);
        hex && (is_hex || text.size() > kMostDigitsOfAName))
        guids.push_back(Guid{*hex});
    return guids;
}

std::vector<SwitchId> switches_named(const Fabric& fabric, std::string_view text) {
    std::vector<EndpointId> candidates;
    for (const Switch& at : fabric.switches()) candidates.push_back(at.self);
    std::vector<SwitchId> found;
    for (const EndpointId id : endpoints_meant(fabric, candidates, unquoted(text), Fit::Exact))
        found.push_back(fabric.endpoints()[id].at);
    return found;
}

Lid find_lid(const Fabric& fabric, std::string_view text) {
    const Number number = whole_number(Scanner(text), &Scanner::number);
    const bool is_lid = number && *number <= kMaxUnicastLid && text.size() < kGuidDigits;
    if (is_lid && fabric.endpoint_of(static_cast<Lid>(*number)) != kNone) return static_cast<Lid>(*number);
    std::vector<EndpointId> all(fabric.endpoints().size());
    std::iota(all.begin(), all.end(), EndpointId{0});
    const std::vector<EndpointId> found = endpoints_meant(fabric, all, text, Fit::Loose);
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
