#include "routing/trees/legal_groups.h"

#include <map>

namespace ibweave {
namespace {

// The groups towards one LID. Far switches go first, so a switch knows all that it is sent when its turn
// comes. Its own entry then stays legal, since each port that leads to it was admitted under that entry's
// ceiling.
class GroupsToward {
public:
    GroupsToward(const SwitchGraph& graph, const TurnRule& rule, ConstTree tree, SwitchId end)
        : graph_(graph),
          rule_(rule),
          tree_(tree),
          hops_(graph.size(), kNone),
          ceilings_(graph.size()),
          sent_(graph.size()) {
        nearest_first_.push_back(end);
        hops_[end] = 0;
        ceilings_[end] = kAtDestination;
        for (std::size_t i = 0; i < nearest_first_.size(); ++i) {
            const SwitchId at = nearest_first_[i];
            if (graph.hosts(at) > 0) sent_[at].classes = 1;
            for (const Link& link : graph.links(at)) {
                if (hops_[link.to] != kNone || tree[link.to] != link.peer_port) continue;
                hops_[link.to] = hops_[at] + 1;
                ceilings_[link.to] = rule.through(link.reverse, ceilings_[at]);
                nearest_first_.push_back(link.to);
            }
        }
    }

    // Calls visit(at, ports) for each switch that hosts' packets pass, but the last.
    template <class Visit>
    void for_each(const Visit& visit) {
        std::vector<Port> ports;
        for (std::size_t i = nearest_first_.size(); i-- > 1;) {
            const SwitchId at = nearest_first_[i];
            if (sent_[at].classes == 0) continue;
            ports.clear();
            for (const Link& link : graph_.links(at)) {
                if (link.port != tree_[at] && (hops_[link.to] >= hops_[at] || !is_legal(sent_[at], link)))
                    continue;
                ports.push_back(link.port);
                note_sent(sent_[at], link);
            }
            visit(at, ports);
        }
    }

private:
    struct Sent {
        unsigned classes = 0;  // a bit for each arrival class
        Ceiling highest{};     // by class: the rank that packets have climbed to
    };

    bool is_legal(const Sent& sent, const Link& link) const {
        const Rank beyond = ceilings_[link.to][rule_.arrival(link.channel)];
        for (unsigned k = 0; k < rule_.class_count(); ++k) {
            const Rank rank = rule_.rank(link.channel, k);
            if ((sent.classes >> k & 1) != 0 && (rank <= sent.highest[k] || rank >= beyond)) return false;
        }
        return true;
    }

    void note_sent(const Sent& sent, const Link& link) {
        const unsigned arrival = rule_.arrival(link.channel);
        Sent& next = sent_[link.to];
        next.classes |= 1U << arrival;
        for (unsigned k = 0; k < rule_.class_count(); ++k) {
            if ((sent.classes >> k & 1) != 0)
                next.highest[arrival] = std::max(next.highest[arrival], rule_.rank(link.channel, k));
        }
    }

    const SwitchGraph& graph_;
    const TurnRule& rule_;
    ConstTree tree_;
    std::vector<SwitchId> nearest_first_;
    std::vector<unsigned> hops_;
    std::vector<Ceiling> ceilings_;
    std::vector<Sent> sent_;
};

}  // namespace

PortGroups legal_groups(const SwitchGraph& graph, const TurnRule& rule, const ForwardingTables& tables) {
    const Fabric& fabric = graph.fabric();
    PortGroups found{
        {{}}, {PortGroups::Column(graph.size())}, std::vector<std::uint32_t>(tables.lid_count())};
    std::map<std::vector<Port>, std::uint32_t> numbers;
    for (const EndpointId id : fabric.hosts()) {
        const Endpoint& host = fabric.endpoints()[id];
        if (host.lid_count == 0) continue;
        PortGroups::Column column(graph.size());
        GroupsToward(graph, rule, tables.toward(host.lid), host.at)
            .for_each([&](SwitchId at, const std::vector<Port>& ports) {
                const std::uint32_t as_before = found.columns.back()[at];
                column[at] = found.groups[as_before] == ports
                                 ? as_before
                                 : numbers.try_emplace(ports, found.groups.size()).first->second;
                if (column[at] == found.groups.size()) found.groups.push_back(ports);
            });
        if (column != found.columns.back()) found.columns.push_back(std::move(column));
        found.column_of[raw(host.lid)] = found.columns.size() - 1;
    }
    return found;
}

}  // namespace ibweave
