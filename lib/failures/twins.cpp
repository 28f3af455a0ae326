// Colours are refined by those of the neighbours, and switches singled out at random, until each has a colour
// of its own. Two such colourings with the same colours suggest a symmetry, and a few random symmetries
// generate all the others.
#include "failures/twins.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/shuffler.h"
#include "graph/disjoint_sets.h"

namespace ibweave::failures {
namespace {

using Colour = std::uint64_t;
using Colouring = ListBy<SwitchId, Colour>;
using SwitchMap = ListBy<SwitchId, SwitchId>;

// In links examined.
constexpr std::size_t kTwinEffort = 500'000'000;
constexpr std::size_t kEffortPerSortedSwitch = 32;
// Colourings in a row that may show nothing new.
constexpr unsigned kTwinPatience = 24;

// SplitMix64's finaliser.
Colour stirred(Colour value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
}

// Equal items get equal numbers, from 1.
template <class Item>
unsigned number_of(const Item& item, std::map<Item, unsigned>& numbers) {
    return numbers.try_emplace(item, numbers.size() + 1).first->second;
}

Colouring switch_kinds(const Fabric& fabric, const Roles& roles) {
    struct Kind {
        unsigned hosts = 0, lids = 0, compute = 0, io = 0;
        bool is_root = false;

        auto key() const { return std::tuple(hosts, lids, compute, io, is_root); }
    };
    ListBy<SwitchId, Kind> kinds(fabric.switches().size());
    for (const EndpointId id : fabric.hosts()) {
        const Endpoint& host = fabric.endpoints()[id];
        ++kinds[host.at].hosts;
        kinds[host.at].lids += host.lid_count;
    }
    for (const EndpointId id : roles.compute) ++kinds[fabric.endpoints()[id].at].compute;
    for (const EndpointId id : roles.io) ++kinds[fabric.endpoints()[id].at].io;
    for (const SwitchId at : roles.roots) kinds[at].is_root = true;
    std::map<decltype(Kind{}.key()), unsigned> numbers;
    Colouring colours;
    for (const Kind& kind : kinds) colours.push_back(stirred(number_of(kind.key(), numbers)));
    return colours;
}

class TwinSearch {
public:
    TwinSearch(const Fabric& fabric, const Roles& roles)
        : fabric_(fabric),
          kinds_(switch_kinds(fabric, roles)),
          ties_(kinds_.size()),
          switches_(kinds_.size()),
          cables_(fabric.plan().cables.size()) {
        std::map<std::tuple<double, unsigned, bool>, unsigned> cable_kinds;
        for (const Channel& channel : fabric.channels()) {
            if (!channel.joins_switches() || channel.to == channel.from) continue;
            const Cable& cable = fabric.plan().cables[channel.cable];
            const unsigned kind = number_of({cable.rate.gbps(), cable.vls, cable.healthy}, cable_kinds);
            ties_[channel.from].push_back({channel.to, kind, channel.cable});
            ++tie_count_;
        }
        for (std::vector<Tie>& ties : ties_) std::ranges::sort(ties, {}, &Tie::key);
    }

    ByLoss<unsigned> run() {
        // The identity makes twins of parallel cables.
        SwitchMap identity(kinds_.size());
        std::iota(identity.begin(), identity.end(), SwitchId{0});
        join_under(identity);

        Colouring refined = kinds_;
        refine(refined);
        std::map<std::vector<Colour>, std::vector<SwitchId>> seen;
        for (unsigned idle = 0; idle < kTwinPatience; ++idle) {
            Colouring colours = refined;
            if (!single_out_all(colours)) break;
            const std::vector<SwitchId> order = by_colour(colours);
            std::ranges::sort(colours);
            const auto [earlier, is_new] = seen.try_emplace(colours, order);
            if (is_new) continue;
            SwitchMap image(order.size());
            for (std::size_t rank = 0; rank < order.size(); ++rank)
                image[order[rank]] = earlier->second[rank];
            if (is_symmetry(image) && join_under(image)) idle = 0;
        }

        ByLoss<unsigned> twins(fabric_);
        for (SwitchId id{0}; id < twins.switches.size(); ++id) twins.switches[id] = switches_.find(id);
        for (CableId id{0}; id < twins.cables.size(); ++id) twins.cables[id] = cables_.find(id);
        return twins;
    }

private:
    using TieKey = std::pair<SwitchId, unsigned>;
    // A cable, as one of its switches sees it.
    struct Tie {
        SwitchId to = kNone;
        unsigned kind = 0;
        CableId cable = kNone;

        TieKey key() const { return {to, kind}; }
    };

    static std::vector<SwitchId> by_colour(const Colouring& colours) {
        std::vector<SwitchId> order(colours.size());
        std::iota(order.begin(), order.end(), SwitchId{0});
        std::ranges::stable_sort(order, {}, [&](SwitchId id) { return colours[id]; });
        return order;
    }

    void refine(Colouring& colours) {
        for (std::size_t count = 0; effort_ < kTwinEffort;) {
            Colouring next(colours.size());
            for (SwitchId at{0}; at < colours.size(); ++at) {
                for (const Tie& tie : ties_[at]) next[at] += stirred(colours[tie.to] + tie.kind);
                next[at] = stirred(next[at] ^ colours[at]);
            }
            colours = next;
            effort_ += tie_count_ + kEffortPerSortedSwitch * colours.size();
            std::ranges::sort(next);
            const std::size_t distinct = std::unique(next.begin(), next.end()) - next.begin();
            if (std::exchange(count, distinct) >= distinct) return;
        }
    }

    // False if the effort runs out.
    bool single_out_all(Colouring& colours) {
        while (effort_ < kTwinEffort) {
            const std::vector<SwitchId> alike = first_shared_colour(colours);
            if (alike.empty()) return true;
            // Switches with the very same neighbours can take any order, which saves a step for each.
            const bool are_exchangeable = std::ranges::all_of(alike, [&](SwitchId id) {
                return std::ranges::equal(ties_[id], ties_[alike[0]], {}, &Tie::key, &Tie::key);
            });
            const std::vector<unsigned> order = random_.permutation(alike.size());
            for (std::size_t turn = 0; turn < (are_exchangeable ? alike.size() : 1); ++turn) {
                Colour& colour = colours[alike[order[turn]]];
                colour = stirred(colour + turn + 1);
            }
            refine(colours);
        }
        return false;
    }

    // The switches of the lowest colour that several have.
    static std::vector<SwitchId> first_shared_colour(const Colouring& colours) {
        Colouring sorted = colours;
        std::ranges::sort(sorted);
        const auto shared = std::adjacent_find(sorted.begin(), sorted.end());
        std::vector<SwitchId> alike;
        for (SwitchId at{0}; shared != sorted.end() && at < colours.size(); ++at) {
            if (colours[at] == *shared) alike.push_back(at);
        }
        return alike;
    }

    bool is_symmetry(const SwitchMap& image) const {
        std::vector<TieKey> mapped;
        for (SwitchId at{0}; at < image.size(); ++at) {
            mapped.clear();
            for (const Tie& tie : ties_[at]) mapped.emplace_back(image[tie.to], tie.kind);
            std::ranges::sort(mapped);
            if (kinds_[at] != kinds_[image[at]] ||
                !std::ranges::equal(mapped, ties_[image[at]], {}, {}, &Tie::key))
                return false;
        }
        return true;
    }

    // Whether that made new twins.
    bool join_under(const SwitchMap& image) {
        bool is_new = false;
        for (SwitchId at{0}; at < image.size(); ++at) {
            is_new |= switches_.join(at, image[at]);
            for (const Tie& tie : ties_[at]) {
                const auto twin = std::ranges::lower_bound(ties_[image[at]], TieKey{image[tie.to], tie.kind},
                                                           {}, &Tie::key);
                is_new |= cables_.join(tie.cable, twin->cable);
            }
        }
        return is_new;
    }

    const Fabric& fabric_;
    Colouring kinds_;
    ListBy<SwitchId, std::vector<Tie>> ties_;  // in order of key
    std::size_t tie_count_ = 0;
    std::size_t effort_ = 0;
    Shuffler random_{1};
    SwitchSets switches_;
    DisjointSets<CableId> cables_;
};

}  // namespace

ByLoss<unsigned> find_twins(const Fabric& fabric, const Roles& roles) {
    return TwinSearch(fabric, roles).run();
}

}  // namespace ibweave::failures
