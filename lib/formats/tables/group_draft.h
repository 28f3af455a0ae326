// The groups of ports for adaptive routing, while they are being read. They go by the files' LIDs.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "fabric/forwarding_tables.h"
#include "fabric/port_groups.h"

namespace ibweave {

class GroupDraft {
public:
    // Stands for a set of ports that a switch may take besides its static one.
    using Choice = std::uint32_t;
    static constexpr Choice kUnknown = 0, kStatic = 1;

    explicit GroupDraft(std::size_t switch_count) : choices_(switch_count) {}

    Choice choice_of(const std::set<Port>& ports);
    void enter(SwitchId at, Lid lid, Choice choice);

    // `file_lids` has the files' LID for each of the fabric's.
    bool knows_every_route(SwitchId at, const ForwardingTables& unicast,
                           const std::vector<Lid>& file_lids) const;
    // Where a choice is unknown, the group is the static port alone. Null if no switch has a choice.
    std::shared_ptr<const PortGroups> bind(const Fabric& fabric, const ForwardingTables& unicast,
                                           const std::vector<Lid>& file_lids) const;

private:
    Choice choice_at(SwitchId at, Lid lid) const {
        return raw(lid) < choices_[at].size() ? choices_[at][raw(lid)] : kUnknown;
    }

    std::vector<std::vector<Choice>> choices_;      // by switch, then LID
    std::vector<std::vector<Port>> ports_{{}, {}};  // by choice
    std::map<std::vector<Port>, Choice> numbers_{{{}, kStatic}};
};

}  // namespace ibweave
