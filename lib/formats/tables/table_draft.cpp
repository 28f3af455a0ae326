#include "formats/tables/table_draft.h"

#include <utility>

#include "fabric/names.h"
#include "formats/topology/far_ends.h"

namespace ibweave {

TableDraft::TableDraft(const Fabric& of)
    : fabric(of),
      tables(of.switches().size()),
      table_origins(of.switches().size()),
      has_sl2vl(of.endpoints().size()),
      is_adaptive(of.switches().size()),
      has_private_tables(of.switches().size()),
      groups(of.switches().size()) {
    note_adaptivity(of.plan());
    for (EndpointId id{0}; id < of.endpoints().size(); ++id)
        endpoints_by_node_.emplace(of.endpoint_node(id).guid, id);
}

std::vector<Port>& TableDraft::begin_table(const LineReader& lines, Guid guid) {
    const SwitchId id = fabric.find_switch(guid);
    if (id == kNone) {
        if (foreign_switches.size() == kMaxSwitches) {
            lines.fail("more tables than the limit of {} switches; check that it is the right file",
                       kMaxSwitches);
        }
        foreign_switches.push_back(guid);
        return scratch_table();
    }
    if (!table_origins[id].empty()) {
        lines.fail("{} has a table at {} already; keep one capture in a file or folder",
                   switch_name(fabric, id), table_origins[id]);
    }
    table_origins[id] = lines.place(lines.number());
    longest_table_ = std::max(longest_table_, last_table_ == kNone ? 0 : tables[last_table_].size());
    last_table_ = id;
    return tables[id];
}

void TableDraft::pass_over_private_table(LineReader& lines, Guid guid, std::uint64_t number) {
    const SwitchId id = fabric.find_switch(guid);
    if (id == kNone) return;
    has_private_tables[id] = true;
    if (std::exchange(has_warned_of_private_tables_, true)) return;
    lines.warn("{} has a private LFT, number {}; of each switch, only table 0 is read and checked",
               switch_name(fabric, id), number);
}

void TableDraft::note_adaptive(Guid switch_guid) {
    if (const SwitchId id = fabric.find_switch(switch_guid); id != kNone) is_adaptive[id] = true;
}

void TableDraft::note_adaptivity(const FabricPlan& plan) {
    for (const Node& node : plan.nodes) {
        tells_adaptivity |= node.adaptivity != Adaptivity::Untold;
        if (node.adaptivity == Adaptivity::On) note_adaptive(node.guid);
    }
}

void TableDraft::warn_of_repeat(LineReader& lines, Lid lid) {
    lines.skip();
    lines.warn("the table repeats LID {}; the later entry counts, as in OpenSM", raw(lid));
}

Guid TableDraft::owner_of(unsigned lid) const {
    const auto found = owners.find(lid);
    return found == owners.end() || is_made_up(found->second) ? Guid{} : found->second;
}

EndpointId TableDraft::endpoint_with(Guid guid, Lid lid) const {
    if (const EndpointId id = fabric.find_endpoint(guid); id != kNone) return id;
    const EndpointId id = fabric.endpoint_of(lid);
    return id != kNone && (is_made_up(guid) || is_made_up(fabric.endpoints()[id].guid)) ? id
                                                                                        : EndpointId{kNone};
}

EndpointId TableDraft::endpoint_with(Lid lid) const {
    const Guid owner = owner_of(raw(lid));
    return owner == Guid{} ? fabric.endpoint_of(lid) : endpoint_with(owner, lid);
}

Sl2VlTables& TableDraft::sl2vl_of(EndpointId id) {
    if (bound.sl2vl.empty()) bound.sl2vl = Sl2VlTables(fabric);
    has_sl2vl[id] = true;
    return bound.sl2vl;
}

void TableDraft::add_multicast(const LineReader& lines, SwitchId at, Lid group, std::uint64_t port) {
    if (at == kNone) return;
    if (port > fabric.switches()[at].port_count) {
        lines.fail(
            "{} has no port {}, so the tables are from another fabric; give the topology captured with them",
            switch_name(fabric, at), port);
    }
    bound.multicast[group].push_back(fabric.channel_id(at, static_cast<Port>(port)));
}

}  // namespace ibweave
