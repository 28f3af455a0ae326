#include "formats/tables/table_binding.h"

#include <memory>

#include "base/counts.h"
#include "fabric/names.h"
#include "formats/topology/far_ends.h"

namespace ibweave {
namespace {

template <class Entry>
Entry entry_or(const std::vector<Entry>& row, Lid lid, Entry none) {
    return raw(lid) < row.size() ? row[raw(lid)] : none;
}

// By the fabric's LID, the files' LID for the same path to the same port; kNoLid where they have none.
std::vector<Lid> match_lids(const TableDraft& draft) {
    const Fabric& fabric = draft.fabric;
    std::vector<unsigned> base(fabric.endpoints().size());
    for (const auto& [lid, guid] : draft.owners) {
        const EndpointId owner = fabric.find_endpoint(guid);
        if (owner != kNone && base[owner] == 0) base[owner] = lid;
    }
    std::vector<Lid> file_lids(raw(fabric.top_lid()) + 1, kNoLid);
    for (EndpointId id{0}; id < base.size(); ++id) {
        const Endpoint& endpoint = fabric.endpoints()[id];
        const bool kept_its_lids = base[id] == 0 || fabric.endpoint_of(static_cast<Lid>(base[id])) == id;
        const unsigned first = kept_its_lids ? raw(endpoint.lid) : base[id];
        for (unsigned offset = 0; offset < endpoint.lid_count && first + offset <= kMaxUnicastLid; ++offset) {
            const Guid owner = draft.owner_of(first + offset);
            if (owner == endpoint.guid || owner == Guid{} || is_made_up(endpoint.guid)) {
                file_lids[raw(endpoint.lid_at(offset))] = static_cast<Lid>(first + offset);
            }
        }
    }
    return file_lids;
}

class Binder {
public:
    Binder(TableDraft& draft, const std::string& name, Warnings& warnings)
        : draft_(draft),
          fabric_(draft.fabric),
          name_(name),
          warnings_(warnings),
          file_lids_(match_lids(draft)) {}

    Tables bind() {
        check_switches();
        Tables& tables = draft_.bound;
        bind_unicast();
        check_last_hops();
        check_spare_lids();
        if (!tables.sl2vl.empty()) check_sl2vl();
        for (auto& [group, channels] : tables.multicast) {
            std::sort(channels.begin(), channels.end());
            channels.erase(std::unique(channels.begin(), channels.end()), channels.end());
        }
        if (!draft_.path_sls.empty()) bind_path_sls();
        tables.unseen.multicast = !draft_.has_multicast;
        tables.unseen.sl2vl = tables.sl2vl.empty();
        tables.unseen.adaptivity = !draft_.tells_adaptivity;
        bind_groups();
        if (draft_.partitions) bind_partitions();
        return std::move(tables);
    }

private:
    void warn(const std::string& text) { warnings_.push_back(fmt::format("{}: {}", name_, text)); }

    // A few switches at a time, so that what is read of their tables stays in the cache from LID to LID.
    void bind_unicast() {
        constexpr std::size_t kSwitchesAtOnce = 128;
        ForwardingTables& unicast = draft_.bound.unicast = ForwardingTables(fabric_);
        for (std::size_t first = 0; first < unicast.switch_count(); first += kSwitchesAtOnce) {
            const auto tables =
                std::span(draft_.tables)
                    .subspan(first, std::min(kSwitchesAtOnce, unicast.switch_count() - first));
            for (unsigned lid = 1; lid < file_lids_.size(); ++lid) {
                const Lid in_file = file_lids_[lid];
                if (in_file == kNoLid) continue;
                std::ranges::transform(
                    tables, &unicast.toward(static_cast<Lid>(lid))[first],
                    [in_file](const std::vector<Port>& table) { return entry_or(table, in_file, kNoPort); });
            }
        }
    }

    Port last_hop(const Endpoint& endpoint) const {
        return draft_.bound.unicast.port(endpoint.at, endpoint.lid);
    }

    void check_switches() {
        const auto& origins = draft_.table_origins;
        const std::size_t missing = std::count(origins.begin(), origins.end(), "");
        const std::size_t foreign = draft_.foreign_switches.size();
        const std::size_t matched = origins.size() - missing;
        if (foreign > 0) {
            const std::string finding =
                fmt::format("{} of the {} tables are for switches that the fabric lacks, such as {}", foreign,
                            foreign + matched, guid_text(draft_.foreign_switches[0]));
            if (foreign >= matched) {
                throw Error(
                    "{}: the tables are from another fabric: {}; give the topology captured with them", name_,
                    finding);
            }
            warn(finding + ": they are from another fabric, or from before a change");
        }
        if (missing > 0) {
            const SwitchId first(std::find(origins.begin(), origins.end(), "") - origins.begin());
            warn(
                fmt::format("no table for {} of the {} switches, such as {}: the capture is truncated, "
                            "incomplete or from another fabric",
                            missing, origins.size(), switch_name(fabric_, first)));
        }
    }

    // Generated and simulated fabrics share GUIDs, but seldom the places of their hosts.
    void check_last_hops() const {
        std::size_t right = 0;
        std::vector<EndpointId> wrong;
        for (const EndpointId id : fabric_.hosts()) {
            const Endpoint& host = fabric_.endpoints()[id];
            if (last_hop(host) == host.switch_port) {
                ++right;
            } else if (last_hop(host) != kNoPort) {
                wrong.push_back(id);
            }
        }
        if (wrong.size() <= std::max<std::size_t>(right, 1)) return;
        throw Error(
            "{}: the tables are from another fabric{}: {} of {} hosts, such as {}, are not where the tables "
            "deliver; give the topology captured with them",
            name_, draft_.owners.empty() ? ", or use other LIDs" : "", wrong.size(), fabric_.hosts().size(),
            endpoint_name(fabric_, wrong[0]));
    }

    void check_spare_lids() {
        std::vector<bool> is_bound(kMaxUnicastLid + 1);
        for (const Lid lid : file_lids_) is_bound[raw(lid)] = true;
        std::size_t longest = 0;
        for (const std::vector<Port>& table : draft_.tables) longest = std::max(longest, table.size());
        std::vector<unsigned> further;  // of ports that the fabric has
        std::vector<unsigned> unknown;
        for (unsigned lid = 1; lid < longest; ++lid) {
            const auto routes_it = [&](const auto& table) {
                return entry_or(table, static_cast<Lid>(lid), kNoPort) != kNoPort;
            };
            if (is_bound[lid] || std::none_of(draft_.tables.begin(), draft_.tables.end(), routes_it))
                continue;
            (fabric_.find_endpoint(draft_.owner_of(lid)) != kNone ? further : unknown).push_back(lid);
        }
        if (!further.empty()) {
            warn(
                fmt::format("the routes to {} LIDs, such as {}, are left out, as the tables have a higher "
                            "LMC than the topology; give one that states the LMC, such as ibnetdiscover's",
                            further.size(), further[0]));
        }
        if (!unknown.empty()) {
            warn(fmt::format(
                "the routes to {} LIDs, such as {}, are left out, as no port of the fabric has them: the "
                "tables are from another fabric, from before a change, or have a higher LMC",
                unknown.size(), unknown[0]));
        }
    }

    // Taking VL0 for what is missing could hide a credit loop.
    void check_sl2vl() const {
        for (EndpointId id{0}; id < fabric_.endpoints().size(); ++id) {
            const Endpoint& endpoint = fabric_.endpoints()[id];
            const bool is_expected = endpoint.kind == EndpointKind::Switch || draft_.sl2vl_covers_adapters;
            if (is_expected && !draft_.has_sl2vl[id] && last_hop(endpoint) == endpoint.switch_port) {
                throw Error(
                    "{}: no SL2VL table for {}: the SL2VL dump is truncated or from another fabric; capture "
                    "it again or remove it",
                    name_, endpoint_name(fabric_, id));
            }
        }
    }

    // Table 0 is not for every packet of a switch with private LFTs, so following its groups could find
    // faults that no packet meets.
    void bind_groups() {
        Tables& tables = draft_.bound;
        tables.unseen.private_table_switches =
            std::count(draft_.has_private_tables.begin(), draft_.has_private_tables.end(), true);
        const bool can_follow = tables.unseen.private_table_switches == 0;
        if (can_follow) tables.adaptive = draft_.groups.bind(fabric_, tables.unicast, file_lids_);
        for (SwitchId at{0}; at < fabric_.switches().size(); ++at) {
            if (draft_.is_adaptive[at] &&
                !(can_follow && draft_.groups.knows_every_route(at, tables.unicast, file_lids_)))
                ++tables.unseen.adaptive_switches;
        }
    }

    void bind_partitions() {
        draft_.bound.partitions = draft_.partitions;
        std::vector<EndpointId> unlisted = fabric_.hosts();
        std::erase_if(unlisted, [&](EndpointId id) { return !draft_.partitions->of[id].empty(); });
        if (unlisted.empty()) return;
        warn(fmt::format(
            "no P_Key for {}, such as {}, which may then talk to any: the list is truncated or incomplete",
            counted(unlisted.size(), "host"), endpoint_name(fabric_, unlisted[0])));
    }

    void bind_path_sls() {
        std::uint64_t unlisted = 0;
        for (const EndpointId from : fabric_.hosts()) {
            for (const EndpointId to : fabric_.hosts()) {
                const Lid lid = file_lids_[raw(fabric_.endpoints()[to].lid)];
                unlisted += from != to && entry_or(draft_.path_sls[from], lid, kUnlistedSl) == kUnlistedSl;
            }
        }
        if (unlisted > 0)
            warn(fmt::format(
                "no path SL for {} host pairs, which get SL 0: the list is truncated or incomplete",
                unlisted));
        struct Lookup {
            std::vector<std::vector<Sl>> rows;
            std::vector<Lid> file_lids;
            std::vector<EndpointId> sources{};
        };
        const auto lookup = std::make_shared<Lookup>(Lookup{std::move(draft_.path_sls), file_lids_});
        for (unsigned lid = 0; lid < file_lids_.size(); ++lid)
            lookup->sources.push_back(fabric_.endpoint_of(static_cast<Lid>(lid)));
        draft_.bound.path_sl = [lookup](Lid source, Lid destination) {
            const EndpointId from = entry_or(lookup->sources, source, EndpointId{kNone});
            if (from == kNone) return Sl{0};
            const Sl sl =
                entry_or(lookup->rows[from], entry_or(lookup->file_lids, destination, kNoLid), kUnlistedSl);
            return sl == kUnlistedSl ? Sl{0} : sl;
        };
    }

    TableDraft& draft_;
    const Fabric& fabric_;
    const std::string& name_;
    Warnings& warnings_;
    std::vector<Lid> file_lids_;
};

}  // namespace

Tables bind_tables(TableDraft& draft, const std::string& name, Warnings& warnings) {
    return Binder(draft, name, warnings).bind();
}

}  // namespace ibweave
