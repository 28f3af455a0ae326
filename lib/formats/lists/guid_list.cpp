#include "formats/lists/guid_list.h"

#include <unordered_map>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/naming.h"

namespace ibweave {

namespace {

// A name stands for all the ports that it fits, as a node GUID does.
std::vector<Guid> guids_called(const Names& names, std::string_view text) {
    std::vector<Guid> guids;
    for (const EndpointId id : names.find(text)) guids.push_back(names.fabric().endpoints()[id].guid);
    return guids;
}

}  // namespace

std::vector<ListedGuid> guids_in(const ListFile& list, Warnings& warnings, const Fabric* fabric) {
    std::vector<ListedGuid> guids;
    std::unordered_map<Guid, unsigned> first_line;
    std::optional<Names> names;
    std::size_t repeats = 0;
    LineWarnings faults(list.source, warnings);
    list.for_each_line([&](unsigned number, std::string_view line) {
        const std::string_view text = trimmed(line.substr(0, line.find('#')));
        std::vector<Guid> meant = guids_written(Scanner(text).word());
        meant.resize(!meant.empty() && meant[0] != Guid{});
        if (meant.empty() && fabric != nullptr)
            meant = guids_called(names ? *names : names.emplace(*fabric), text);
        if (meant.empty()) {
            faults.add(
                number,
                fmt::format("\"{}\" is not a GUID such as 0x0002c90200000010{}; the line is left out",
                            printable(text.substr(0, 40)), fabric != nullptr ? ", nor a node's name" : ""));
        }
        for (const Guid guid : meant) {
            const auto [first, is_new] = first_line.emplace(guid, number);
            if (is_new) {
                guids.push_back({guid, number});
            } else if (meant.size() == 1) {
                faults.add(number, fmt::format("{} repeats line {}; the line is left out", guid_text(guid),
                                               first->second));
            } else if (++repeats > kMaxUnicastLid) {
                throw Error("{}:{}: names repeat more ports than the limit of {}; list each once",
                            list.source, number, kMaxUnicastLid);
            }
        }
    });
    return guids;
}

}  // namespace ibweave
