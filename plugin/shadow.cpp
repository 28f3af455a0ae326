#include "plugin/shadow.h"

#include <sys/resource.h>
#include <unistd.h>

#include <ctime>

#include "engines/registry.h"

namespace ibweave {
namespace {

// Each holds a copy of all tables.
constexpr std::size_t kMostWaiting = 4;

void give_way_to_the_sweeper() {
    constexpr int kLowest = 19;
    setpriority(PRIO_PROCESS, gettid(), kLowest);
}

void stop_at_exit(std::string_view) {
    if (osm_exit_flag != 0) throw Error("opensm is ending");
}

template <class Item>
std::optional<Item> take_first(std::mutex& mutex, std::deque<Item>& queue) {
    const std::lock_guard lock(mutex);
    if (queue.empty()) return std::nullopt;
    std::optional<Item> first = std::move(queue.front());
    queue.pop_front();
    return first;
}

}  // namespace

Shadow::Shadow(const PluginLog& log, StatusBoard& board, HistoryKeeper& history, ControlLoop& control)
    : log_(log),
      board_(board),
      history_(history),
      control_(control),
      ours_(engine_named("weave")),
      until_exit_{stop_at_exit},
      observer_(ours_) {}

void Shadow::observe(Sighting sighting) {
    sighting.request.options.threads = 1;
    const std::lock_guard lock(mutex_);
    judging_.set(std::chrono::steady_clock::now());
    if (sightings_.size() < kMostWaiting) {
        sightings_.push_back(std::move(sighting));
        board_.expect_observed();
    } else {
        sightings_.back() = std::move(sighting);
    }
}

void Shadow::compare_with(std::shared_ptr<const RoutedFabric> in_force) {
    const std::lock_guard lock(mutex_);
    if (compared_.lock() == in_force) return;
    compared_ = to_compare_ = std::move(in_force);
    routing_.set(std::chrono::steady_clock::now());
}

void Shadow::judge() noexcept {
    try {
        while (std::optional<Sighting> sighting = take_first(mutex_, sightings_)) {
            if (osm_exit_flag == 0) judge(std::move(*sighting));
        }
    } catch (const std::exception& failure) {
        log_.error("the tables in force", "are not followed up", failure.what());
    }
    log_.flush();
}

void Shadow::judge(Sighting sighting) {
    std::optional<ObservedChange> change;
    try {
        change = observer_.take(std::move(sighting));
    } catch (const std::exception& failure) {
        log_.error("the tables in force", "are not verified", failure.what());
        control_.note_observed(nullptr);
        return board_.publish_observed({});
    }
    const std::shared_ptr<const RoutedFabric> routed = observer_.standing().target;
    board_.publish_observed(observer_.standing());
    control_.note_observed(routed);
    if (change) {
        change->record.time = std::time(nullptr);
        const std::lock_guard lock(mutex_);
        changes_.push_back(std::move(*change));
        if (changes_.size() > kMostWaiting)
            (changes_.end() - kMostWaiting - 1)->before = (changes_.end() - kMostWaiting - 1)->after =
                nullptr;
    }
    compare_with(routed);
    const Judgement judgement =
        ibweave::judge(routed->fabric, routed->routing.tables, routed->routing.verdict, false, 1);
    if (std::exchange(headline_, judgement.headline) != headline_)
        log_.write(
            {fmt::format("observes {}: {}", routed->engine.name, headline_), !is_safe(*routed, judgement)});
}

// The record is worth having without our part.
void Shadow::complete(ObservedChange& change) const {
    try {
        if (change.before && osm_exit_flag == 0)
            change.record.instead = repair_instead(change, ours_, until_exit_);
    } catch (const Error& failure) {
        if (osm_exit_flag == 0) log_.error("weave", "has no repair to compare", failure.what());
    }
}

void Shadow::route() noexcept {
    give_way_to_the_sweeper();
    try {
        while (std::optional<ObservedChange> change = take_first(mutex_, changes_)) {
            complete(*change);
            history_.add({std::move(change->record)});
        }
        std::unique_lock lock(mutex_);
        const std::shared_ptr<const RoutedFabric> in_force = std::exchange(to_compare_, nullptr);
        lock.unlock();
        if (in_force)
            board_.publish(alternative_to(
                in_force, in_force->routing.state.is_kept ? in_force->engine : ours_, until_exit_));
    } catch (const std::exception& failure) {
        if (osm_exit_flag == 0) log_.error("weave", "has no tables to compare", failure.what());
    }
}

}  // namespace ibweave
