#include "report/gaps.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "fabric/names.h"

namespace ibweave::report {
namespace {

constexpr unsigned kEnoughVoters = 15;

// Of the peers that have such a cable, how many use each port for it.
struct PortPoll {
    std::map<Port, unsigned> votes;
    unsigned voters = 0;

    template <class Wanted>
    void ask(const Fabric& fabric, SwitchId peer, const Wanted& leads_there) {
        bool has_voted = false;
        for (const Channel& channel : fabric.ports(peer)) {
            if (!channel.joins_switches() || !leads_there(channel.to)) continue;
            ++votes[channel.port];
            has_voted = true;
        }
        voters += has_voted;
    }

    std::vector<Port> winners_empty_on(const Fabric& fabric, SwitchId at) const {
        std::vector<Port> ports;
        for (const auto& [port, count] : votes) {
            const bool exists = raw(port) <= fabric.switches()[at].port_count;
            if (2 * count > voters && exists && fabric.channel(at, port).cable == kNone)
                ports.push_back(port);
        }
        return ports;
    }
};

class GapLocator {
public:
    GapLocator(const Fabric& fabric, const Shape& shape) : fabric_(fabric), shape_(shape) {}

    // Peers with the very same cable know best. Failing that, those with any cable to the far end's level.
    GapEnd locate(SwitchId at, SwitchId far, unsigned count) {
        std::vector<Port> ports = same_cable_poll(at, far).winners_empty_on(fabric_, at);
        if (ports.size() < count) {
            std::vector<Port> more =
                level_poll(shape_.level[at], shape_.level[far]).winners_empty_on(fabric_, at);
            if (more.size() >= count) ports = std::move(more);
        }
        return {at, std::move(ports)};
    }

private:
    PortPoll same_cable_poll(SwitchId at, SwitchId far) const {
        const bool is_grid = shape_.kind != ShapeKind::Dragonfly && shape_.kind != ShapeKind::Megafly &&
                             !shape_.coordinates.empty() && !shape_.coordinates[at].empty();
        PortPoll poll;
        for (SwitchId peer{0}; peer < fabric_.switches().size(); ++peer) {
            if (peer == at || shape_.level[peer] != shape_.level[at]) continue;
            if (poll.voters == kEnoughVoters) break;
            poll.ask(fabric_, peer, [&](SwitchId to) {
                return is_grid ? runs_alongside({peer, to}, {at, far}) : to == far;
            });
        }
        return poll;
    }

    // In a grid, the same cable is the one between the same places of a parallel line.
    bool runs_alongside(std::pair<SwitchId, SwitchId> cable, std::pair<SwitchId, SwitchId> gap) const {
        const std::vector<int>&from = shape_.coordinates[cable.first], &to = shape_.coordinates[cable.second];
        const std::vector<int>&a = shape_.coordinates[gap.first], &b = shape_.coordinates[gap.second];
        if (shape_.level[cable.second] != shape_.level[gap.second]) return false;
        if (from.size() != a.size() || to.size() != a.size() || b.size() != a.size()) return false;
        for (std::size_t d = 0; d < a.size(); ++d) {
            if (a[d] == b[d] ? from[d] != to[d] : from[d] != a[d] || to[d] != b[d]) return false;
        }
        return true;
    }

    const PortPoll& level_poll(unsigned level, unsigned far_level) {
        const auto [poll, is_new] = level_polls_.try_emplace({level, far_level});
        for (SwitchId peer{0}; is_new && peer < fabric_.switches().size(); ++peer) {
            if (shape_.level[peer] == level)
                poll->second.ask(fabric_, peer, [&](SwitchId to) { return shape_.level[to] == far_level; });
        }
        return poll->second;
    }

    const Fabric& fabric_;
    const Shape& shape_;
    std::map<std::pair<unsigned, unsigned>, PortPoll> level_polls_;
};

}  // namespace

std::vector<Gap> locate_gaps(const Fabric& fabric, const Shape& shape) {
    GapLocator locator(fabric, shape);
    std::vector<Gap> gaps;
    gaps.reserve(shape.miscabling.missing.size());
    for (const MissingCable& gap : shape.miscabling.missing) {
        gaps.push_back(
            {locator.locate(gap.a, gap.b, gap.count), locator.locate(gap.b, gap.a, gap.count), gap.count});
    }
    std::ranges::stable_sort(gaps, in_name_order,
                             [&](const Gap& gap) { return fabric.switch_node(gap.a.at).description; });
    return gaps;
}

std::string likely_port_words(const Fabric& fabric, const GapEnd& end, unsigned cables) {
    if (end.ports.empty()) return "port unknown";
    std::vector<std::string> words;
    words.reserve(end.ports.size());
    for (const Port port : end.ports) words.push_back(port_words(fabric.switch_node(end.at), port));
    if (words.size() <= cables) return fmt::to_string(fmt::join(words, ", "));
    if (cables == 1) return fmt::to_string(fmt::join(words, " or "));
    return fmt::format("{} of {}", cables, fmt::join(words, ", "));
}

}  // namespace ibweave::report
