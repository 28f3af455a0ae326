#include "sim/run/congestion_trees.h"

#include <algorithm>

namespace ibweave::sim {

std::vector<LinkId> CongestionTrees::roots_of(const std::vector<bool>& is_full,
                                              const std::vector<BufferWait>& waits) {
    constexpr double kBusy = 0.85;
    const Links& links = state_.links;
    std::vector<ChannelVlId> most_wanted(is_full.size(), kNone);
    unsigned most = 0;
    for (const BufferWait& wait : waits) {
        if (most_wanted[wait.holder] != kNone && wait.packets <= most) continue;
        most_wanted[wait.holder] = wait.wanted;
        most = wait.packets;
    }
    std::vector<LinkId> roots(is_full.size(), kNone);
    for (const BufferWait& wait : waits) {
        ChannelVlId end = wait.holder;
        for (unsigned hops = 0; end != kNone && is_full[end]; ++hops)
            end = hops < kMaxHops ? most_wanted[end] : kNone;
        const LinkId link = links.link_of(end);
        if (end != kNone &&
            links.link(link).busy_ticks - busy_before_[link] >= kBusy * (state_.now() - sampled_at_))
            roots[wait.holder] = link;
    }
    return roots;
}

void CongestionTrees::sample(const std::vector<bool>& is_full, const std::vector<BufferWait>& waits) {
    ++samples_;
    if (!waits.empty()) {
        const std::vector<LinkId> roots = roots_of(is_full, waits);
        std::map<LinkId, std::size_t> sizes;
        for (const LinkId root : roots) {
            if (root != kNone) ++sizes[root];
        }
        for (const auto& [root, size] : sizes) {
            Tree& tree = trees_[root];
            ++tree.samples;
            tree.full_buffers += size;
            tree.most_full = std::max(tree.most_full, size);
        }
        note_victims(roots);
    }
    for (LinkId id = 0; id < busy_before_.size(); ++id) busy_before_[id] = state_.links.link(id).busy_ticks;
    sampled_at_ = state_.now();
}

void CongestionTrees::note_victims(const std::vector<LinkId>& roots) {
    constexpr std::size_t kMostLookedAt = 4096, kMostVictims = 1000;
    const Fabric& fabric = state_.scenario.fabric;
    const LargeVector<Packet>& packets = state_.packets.all();
    const std::size_t stride = 1 + packets.size() / kMostLookedAt;
    for (std::size_t id = samples_ % stride; id < packets.size(); id += stride) {
        const Packet& packet = packets[id];
        const LinkId root = packet.held_in == kNone ? kNone : roots[packet.held_in];
        if (root == kNone || will_cross(packet, root)) continue;
        const HostPair pair{fabric.endpoint_of(packet.flow.source),
                            fabric.endpoint_of(packet.flow.destination)};
        std::map<HostPair, unsigned>& victims = trees_[root].victims;
        if (victims.size() < kMostVictims || victims.contains(pair)) ++victims[pair];
    }
}

// By the forwarding tables.
bool CongestionTrees::will_cross(const Packet& packet, LinkId root) const {
    const Links& links = state_.links;
    const Lid to = packet.flow.destination;
    LinkId at = links.link_of(packet.held_in);
    for (unsigned hops = 0; hops < kMaxHops && at != kNone && at != root && links.link(at).to != kNone;
         ++hops)
        at = links.output(links.link(at), state_.scenario.tables.unicast.port(links.link(at).to, to), to);
    return at == root;
}

std::vector<CongestionRoot> CongestionTrees::roots() const {
    constexpr double kLeastShareOfTime = 0.1;
    std::vector<std::pair<std::size_t, CongestionRoot>> found;
    for (const auto& [link, tree] : trees_) {
        CongestionRoot root{ChannelId(link), static_cast<double>(tree.samples) / samples_, tree.most_full};
        if (root.share_of_time < kLeastShareOfTime) continue;
        const std::map<HostPair, unsigned>& seen = tree.victims;
        for (const auto& victim : seen) root.victims.push_back(victim.first);
        std::ranges::stable_sort(root.victims, std::greater(),
                                 [&](const HostPair& pair) { return seen.at(pair); });
        found.emplace_back(tree.full_buffers, std::move(root));
    }
    std::ranges::stable_sort(found, std::greater(), [](const auto& each) { return each.first; });
    std::vector<CongestionRoot> roots;
    roots.reserve(found.size());
    for (auto& each : found) roots.push_back(std::move(each.second));
    return roots;
}

}  // namespace ibweave::sim
