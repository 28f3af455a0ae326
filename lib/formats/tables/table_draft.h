// Tables while they are being read. They are indexed by the files' LIDs, which need not be the fabric's.
#pragma once

#include <algorithm>
#include <memory_resource>
#include <string>
#include <vector>

#include "fabric/tables.h"
#include "formats/tables/group_draft.h"
#include "formats/text/line_reader.h"

namespace ibweave {

struct TableDraft {
    using EndpointsByNode = std::multimap<Guid, EndpointId>;
    using EndpointRange = std::pair<EndpointsByNode::const_iterator, EndpointsByNode::const_iterator>;

    explicit TableDraft(const Fabric& of);

    // The switch's forwarding table, empty and ready for enter(); a scratch one if the fabric lacks the
    // switch. Fails on a second table for one switch.
    std::vector<Port>& begin_table(const LineReader& lines, Guid guid);
    bool has_any_table() const { return last_table_ != kNone || !foreign_switches.empty(); }
    // For entries that are checked, but not kept.
    std::vector<Port>& scratch_table() {
        scratch_table_.clear();
        return scratch_table_;
    }
    // A switch's forwarding table number `number`, other than 0, is left out.
    void pass_over_private_table(LineReader& lines, Guid guid, std::uint64_t number);
    void note_adaptive(Guid switch_guid);
    // What the topology says of the nodes.
    void note_adaptivity(const FabricPlan& plan);
    void enter(LineReader& lines, std::vector<Port>& table, Lid lid, Port port) {
        if (port == kNoPort || lid == kNoLid) return;
        if (raw(lid) >= table.size())
            table.resize(std::max<std::size_t>(raw(lid) + 1, longest_table_), kNoPort);
        if (table[raw(lid)] != kNoPort) warn_of_repeat(lines, lid);
        table[raw(lid)] = port;
    }
    // 0 when no file has told it.
    Guid owner_of(unsigned lid) const;
    // Each gives kNone if the fabric has no such port. One whose GUID was made up goes by its LID.
    EndpointId endpoint_with(Guid guid, Lid lid) const;
    EndpointId endpoint_with(Lid lid) const;
    EndpointRange endpoints_of_node(Guid node_guid) const {
        return endpoints_by_node_.equal_range(node_guid);
    }
    // Marks the endpoint's SL2VL as known.
    Sl2VlTables& sl2vl_of(EndpointId id);
    void add_multicast(const LineReader& lines, SwitchId at, Lid group, std::uint64_t port);

    const Fabric& fabric;
    std::vector<std::vector<Port>> tables;   // by switch, then LID
    std::vector<std::string> table_origins;  // by switch: file and line; empty while it has no table
    std::vector<Guid> foreign_switches;
    unsigned highest_listed_lid = 0;  // in the opensm.fdbs tables so far
    std::map<unsigned, Guid> owners;  // by LID: the port GUID, where a file has told it
    // By LID: the text that told it. One arena keeps them in the order in which they are compared.
    std::pmr::monotonic_buffer_resource remark_arena;
    std::pmr::vector<std::pmr::string> owner_remarks{&remark_arena};
    std::vector<bool> has_sl2vl;            // by endpoint
    bool sl2vl_covers_adapters = false;     // the format lists every adapter too
    std::vector<std::vector<Sl>> path_sls;  // by source endpoint, then LID
    std::vector<bool> is_adaptive;          // by switch
    std::vector<bool> has_private_tables;   // by switch
    GroupDraft groups;
    bool has_multicast = false;
    bool has_lft_trailers = false;
    std::string last_lft_file;
    bool tells_adaptivity = false;
    std::shared_ptr<Partitions> partitions;  // null until a file lists some
    Tables bound;                            // the parts that need no LIDs

private:
    static void warn_of_repeat(LineReader& lines, Lid lid);

    EndpointsByNode endpoints_by_node_;
    std::vector<Port> scratch_table_;
    SwitchId last_table_ = kNone;
    bool has_warned_of_private_tables_ = false;
    std::size_t longest_table_ = 0;  // so that each table is allocated once
};

// In `path_sls`, a pair that the file has not listed.
inline constexpr Sl kUnlistedSl{255};

}  // namespace ibweave
