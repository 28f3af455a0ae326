#include "routing/update/detours.h"

#include <algorithm>
#include <array>

#include "routing/update/mixed_routes.h"

namespace ibweave {
namespace {

class DetourSearch {
public:
    DetourSearch(const Transition& transition, const SwitchGraph& graph)
        : transition_(transition),
          graph_(graph),
          before_(transition, transition.from),
          after_(transition, transition.to) {}

    ForwardingTables run() {
        ForwardingTables tables = transition_.from.unicast;
        if (!before_.waits.sort() || !after_.waits.sort()) return tables;
        std::vector<Lid> to_move;
        for (std::size_t number = 1; number < tables.lid_count(); ++number) {
            const auto lid = static_cast<Lid>(number);
            const EndpointId id = transition_.fabric.endpoint_of(lid);
            if (id == kNone) {
                std::ranges::copy(transition_.to.unicast.toward(lid), tables.toward(lid).begin());
            } else if (transition_.fabric.endpoints()[id].is_host() && !can_stay(lid)) {
                to_move.push_back(lid);
            }
        }
        for (const Lid lid : to_move) {
            const std::span<const Port> held = transition_.from.unicast.toward(lid),
                                        target = transition_.to.unicast.toward(lid);
            if (route(lid, {target, held}) || route(lid, {held, target}))
                std::ranges::copy(ports_, tables.toward(lid).begin());
        }
        return tables;
    }

private:
    using Preferred = std::array<std::span<const Port>, 2>;

    bool can_stay(Lid lid) {
        after_.routes.begin(lid, transition_.from.unicast.toward(lid));
        for (SwitchId at{0}; at < graph_.size(); ++at) {
            const bool is_broken = after_.routes.fate(at) < MixedRoutes::Fate::InDoubt;
            if (is_broken && graph_.hosts(at) > 0 && !transition_.hindrances.is_fixed(at)) return false;
        }
        after_.waits.commit();
        if (after_.routes.add_waits(after_.waits)) return true;
        after_.waits.roll_back();
        return false;
    }

    bool try_port(SwitchId at, Port port) {
        if (!before_.routes.try_port(at, port, before_.waits)) return false;
        if (!after_.routes.try_port(at, port, after_.waits)) {
            before_.routes.take_back(at, before_.waits);
            return false;
        }
        ports_[at] = port;
        is_joined_[at] = true;
        return true;
    }

    // A switch without hosts joins only together with one that sends through it, which may need any of its
    // ports.
    bool try_link(SwitchId at, const Link& link, const Preferred& preferred) {
        if (is_joined_[link.to]) return try_port(at, link.port);
        if (graph_.hosts(link.to) > 0 || transition_.hindrances.is_fixed(link.to)) return false;
        for (const Link& onward : links_by(link.to, preferred)) {
            if (!is_joined_[onward.to] || !try_port(link.to, onward.port)) continue;
            if (try_port(at, link.port)) return true;
            for (Side* side : {&before_, &after_}) side->routes.forget_second_port(link.to);
            is_joined_[link.to] = false;
        }
        return false;
    }

    std::vector<Link> links_by(SwitchId at, const Preferred& preferred) const {
        std::vector<Link> links(graph_.links(at).begin(), graph_.links(at).end());
        std::ranges::stable_sort(links, {}, [&](const Link& link) {
            return link.port == preferred[0][at] ? 0 : link.port == preferred[1][at] ? 1 : 2;
        });
        return links;
    }

    // By the first `choices` links of each switch.
    bool join_more(const Preferred& preferred, std::size_t choices, bool with_hosts) {
        bool has_grown = false;
        for (SwitchId at{0}; at < graph_.size(); ++at) {
            if (is_joined_[at] || transition_.hindrances.is_fixed(at) || (graph_.hosts(at) > 0) != with_hosts)
                continue;
            const std::vector<Link> links = links_by(at, preferred);
            const auto joins = [&](const Link& link) { return try_link(at, link, preferred); };
            has_grown |= std::ranges::any_of(std::span(links).first(std::min(choices, links.size())), joins);
        }
        return has_grown;
    }

    // Grows the tree from the destination, each entry as a second port beside none.
    bool route(Lid lid, const Preferred& preferred) {
        const Endpoint& host = transition_.fabric.endpoints()[transition_.fabric.endpoint_of(lid)];
        const std::span<const Port> target = transition_.to.unicast.toward(lid);
        if (target[host.at] != host.switch_port) return false;
        given_.assign(graph_.size(), kNoPort);
        for (const SwitchId at : transition_.hindrances.fixed) given_[at] = target[at];
        given_[host.at] = host.switch_port;
        ports_ = given_;
        is_joined_.assign(graph_.size(), false);
        is_joined_[host.at] = true;
        for (Side* side : {&before_, &after_}) {
            side->routes.begin(lid, given_);
            if (!side->routes.add_waits(side->waits)) return false;
        }
        for (const bool with_hosts : {true, false}) {
            while (join_more(preferred, 1, with_hosts) || join_more(preferred, 2, with_hosts) ||
                   join_more(preferred, kMaxPorts, with_hosts)) {
            }
        }
        return static_cast<std::size_t>(std::ranges::count(is_joined_, false)) +
                   transition_.hindrances.is_fixed(host.at) ==
               transition_.hindrances.fixed.size();
    }

    using Side = WaitsOfTables;

    const Transition& transition_;
    const SwitchGraph& graph_;
    Side before_, after_;
    std::vector<Port> given_, ports_;
    std::vector<bool> is_joined_;
};

}  // namespace

ForwardingTables with_detours(const Transition& transition, const SwitchGraph& graph) {
    return DetourSearch(transition, graph).run();
}

}  // namespace ibweave
