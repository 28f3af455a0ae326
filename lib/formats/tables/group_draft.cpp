#include "formats/tables/group_draft.h"

#include <unordered_map>

namespace ibweave {
namespace {

// The index of `item` in `items`, to which it is added if it is new.
template <class Item>
std::uint32_t number_among(std::vector<Item>& items, std::map<Item, std::uint32_t>& numbers,
                           const Item& item) {
    const auto [found, is_new] = numbers.try_emplace(item, items.size());
    if (is_new) items.push_back(item);
    return found->second;
}

}  // namespace

GroupDraft::Choice GroupDraft::choice_of(const std::set<Port>& ports) {
    return number_among(ports_, numbers_, {ports.begin(), ports.end()});
}

void GroupDraft::enter(SwitchId at, Lid lid, Choice choice) {
    if (raw(lid) >= choices_[at].size()) choices_[at].resize(raw(lid) + 1, kUnknown);
    choices_[at][raw(lid)] = choice;
}

bool GroupDraft::knows_every_route(SwitchId at, const ForwardingTables& unicast,
                                   const std::vector<Lid>& file_lids) const {
    for (unsigned lid = 1; lid < file_lids.size(); ++lid) {
        if (choice_at(at, file_lids[lid]) == kUnknown && unicast.port(at, static_cast<Lid>(lid)) != kNoPort)
            return false;
    }
    return true;
}

std::shared_ptr<const PortGroups> GroupDraft::bind(const Fabric& fabric, const ForwardingTables& unicast,
                                                   const std::vector<Lid>& file_lids) const {
    if (ports_.size() == kStatic + 1) return nullptr;
    PortGroups::Column column(choices_.size());
    PortGroups bound{{{}}, {column}, std::vector<std::uint32_t>(file_lids.size())};
    std::map<std::vector<Port>, std::uint32_t> group_numbers{{{}, 0}};
    std::map<PortGroups::Column, std::uint32_t> column_numbers{{column, 0}};
    std::unordered_map<std::uint64_t, std::uint32_t> known;  // spares making a set for each entry
    const auto group_number = [&](Choice choice, Port static_port, Port delivering) {
        const auto [found, is_new] =
            known.try_emplace(std::uint64_t{choice} << 16 | raw(static_port) << 8 | raw(delivering));
        if (!is_new) return found->second;
        std::set<Port> ports(ports_[choice].begin(), ports_[choice].end());
        ports.insert(static_port);
        ports.erase(delivering);
        return found->second = number_among(bound.groups, group_numbers, {ports.begin(), ports.end()});
    };
    for (const Endpoint& to : fabric.endpoints()) {
        for (unsigned offset = 0; offset < to.lid_count; ++offset) {
            const Lid lid = to.lid_at(offset);
            for (SwitchId at{0}; at < column.size(); ++at) {
                const Port port = unicast.port(at, lid);
                column[at] = port == kNoPort ? 0
                                             : group_number(choice_at(at, file_lids[raw(lid)]), port,
                                                            at == to.at ? to.switch_port : kNoPort);
            }
            bound.column_of[raw(lid)] = number_among(bound.columns, column_numbers, column);
        }
    }
    return std::make_shared<const PortGroups>(std::move(bound));
}

}  // namespace ibweave
