#include "routing/update/dependencies.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

namespace ibweave {
namespace {

// Of a wait, and of a way along waits.
constexpr std::uint8_t kCommitted = 1, kTentative = 2;

}  // namespace

Dependencies::Dependencies(const Fabric& fabric, unsigned layer_count)
    : fabric_(&fabric), layers_(layer_count), row_(fabric.channels().size() * layers_) {
    std::size_t cells = 0;
    for (Vertex holder = 0; holder < row_.size(); ++holder) {
        const SwitchId next = fabric.channels()[holder / layers_].to;
        if (next == kNone) continue;
        row_[holder] = cells - std::size_t{fabric.switches()[next].first_channel} * layers_;
        cells += fabric.ports(next).size() * layers_;
    }
    waits_.resize(cells);
}

template <class Visit>
void Dependencies::for_each_wanted(Vertex holder, const Visit& visit) const {
    const SwitchId next = fabric_->channels()[holder / layers_].to;
    if (next == kNone) return;
    const Vertex first = fabric_->switches()[next].first_channel * layers_;
    const Vertex end = first + fabric_->ports(next).size() * layers_;
    for (Vertex wanted = first; wanted < end; ++wanted) {
        if (waits_[cell(holder, wanted)] != 0) visit(wanted);
    }
}

template <class Visit>
void Dependencies::for_each_holder(Vertex wanted, const Visit& visit) const {
    for (const Channel& port : fabric_->ports(fabric_->channels()[wanted / layers_].from)) {
        for (unsigned layer = 0; port.joins_switches() && layer < layers_; ++layer) {
            const Vertex holder = port.reverse * layers_ + layer;
            if (waits_[cell(holder, wanted)] != 0) visit(holder);
        }
    }
}

bool Dependencies::add_on_layers(ChannelId held, LayerSet held_on, ChannelId wanted, LayerSet wanted_on) {
    for (unsigned from = 0; from < layers_; ++from) {
        for (unsigned to = 0; (held_on >> from & 1) != 0 && to < layers_; ++to) {
            if ((wanted_on >> to & 1) != 0 && !add_wait(held * layers_ + from, wanted * layers_ + to))
                return false;
        }
    }
    return true;
}

bool Dependencies::add_wait(Vertex holder, Vertex wanted) {
    std::uint8_t& wait = waits_[cell(holder, wanted)];
    if (wait != 0) return true;
    if (!place_.empty()) {
        if (is_refused_[cell(holder, wanted)] ||
            (place_[holder] >= place_[wanted] && !put_before(holder, wanted)))
            return false;
        added_.push_back(cell(holder, wanted));
    }
    wait = place_.empty() ? kCommitted : kTentative;
    return true;
}

// Pearce and Kelly's method (2006): only the vertices between the two that are tied to either change places.
bool Dependencies::put_before(Vertex first, Vertex second) {
    std::vector<Vertex> later{second}, earlier{first};
    is_met_[second] = kCommitted;
    // Most searches end in a cycle, and the vertex that is nearest to `first` leads there soonest.
    std::priority_queue<std::pair<std::uint32_t, Vertex>> ahead;
    for (ahead.emplace(place_[second], second); !ahead.empty() && is_met_[first] == 0;) {
        const Vertex at = ahead.top().second;
        ahead.pop();
        for_each_wanted(at, [&](Vertex next) {
            if (place_[next] > place_[first] || is_met_[next] != 0) return;
            is_met_[next] = std::max(is_met_[at], waits_[cell(at, next)]);
            later.push_back(next);
            ahead.emplace(place_[next], next);
        });
    }
    const bool closes_cycle = is_met_[first] != 0;
    if (is_met_[first] == kCommitted) is_refused_[cell(first, second)] = true;
    for (std::size_t i = 0; i < earlier.size() && !closes_cycle; ++i) {
        for_each_holder(earlier[i], [&](Vertex next) {
            if (place_[next] > place_[second] && std::exchange(is_met_[next], 1) == 0)
                earlier.push_back(next);
        });
    }
    std::vector<std::uint32_t> places;
    for (std::vector<Vertex>* part : {&earlier, &later}) {
        for (const Vertex vertex : *part) {
            is_met_[vertex] = 0;
            places.push_back(place_[vertex]);
        }
        if (!closes_cycle) std::ranges::sort(*part, {}, [&](Vertex vertex) { return place_[vertex]; });
    }
    if (closes_cycle) return false;
    std::ranges::sort(places);
    earlier.insert(earlier.end(), later.begin(), later.end());
    for (std::size_t i = 0; i < places.size(); ++i) place_[earlier[i]] = places[i];
    return true;
}

void Dependencies::merge(const Dependencies& other) {
    std::ranges::transform(waits_, other.waits_, waits_.begin(), std::bit_or<>());
    place_.clear();
}

bool Dependencies::sort(const std::function<std::uint64_t(ChannelId, unsigned)>& preference) {
    std::vector<std::uint32_t> holders(row_.size());
    for (Vertex holder = 0; holder < row_.size(); ++holder)
        for_each_wanted(holder, [&](Vertex wanted) { ++holders[wanted]; });
    using Ready = std::pair<std::uint64_t, Vertex>;
    std::priority_queue<Ready, std::vector<Ready>, std::greater<>> ready;
    std::size_t freed = 0;
    const auto release = [&](Vertex vertex) {
        ready.emplace(preference ? preference(ChannelId(vertex / layers_), vertex % layers_) : freed, vertex);
        ++freed;
    };
    for (Vertex vertex = 0; vertex < row_.size(); ++vertex) {
        if (holders[vertex] == 0) release(vertex);
    }
    place_.resize(row_.size());
    for (std::uint32_t next = 0; !ready.empty(); ++next) {
        const Vertex vertex = ready.top().second;
        ready.pop();
        place_[vertex] = next;
        for_each_wanted(vertex, [&](Vertex wanted) {
            if (--holders[wanted] == 0) release(wanted);
        });
    }
    is_met_.resize(row_.size());
    is_refused_.assign(waits_.size(), false);
    commit();
    if (freed < row_.size()) place_.clear();
    return freed == row_.size();
}

void Dependencies::commit() {
    for (; !added_.empty(); added_.pop_back()) waits_[added_.back()] = kCommitted;
}

void Dependencies::roll_back() {
    for (; !added_.empty(); added_.pop_back()) waits_[added_.back()] = 0;
}

}  // namespace ibweave
