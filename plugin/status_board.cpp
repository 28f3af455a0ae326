#include "plugin/status_board.h"

#include <unistd.h>

#include <ctime>

#include "base/host_name.h"
#include "fabric/names.h"
#include "plugin/glance.h"

namespace ibweave {
namespace {

bool has_unread_signal(osm_opensm_t& osm) {
    cl_spinlock_acquire(&osm.sm.signal_lock);
    const bool is_unread = osm.sm.signal_mask != 0;
    cl_spinlock_release(&osm.sm.signal_lock);
    return is_unread;
}

}  // namespace

template <class Change>
void StatusBoard::change(const Change& apply) {
    {
        const std::lock_guard lock(mutex_);
        if (!apply()) return;
        ++news_;
    }
    listener_();
}

void StatusBoard::publish(Standing standing) {
    change([&] {
        const bool is_news = standing.phase != standing_.phase || standing.since != standing_.since ||
                             standing.refusals != standing_.refusals;
        if (is_news) signalled_since_.reset();
        if (is_news) overdue_since_ = 0;
        if (standing.phase == Phase::Settled || standing.phase == Phase::Standby) observed_ = {};
        standing_ = std::move(standing);
        return is_news;
    });
}

void StatusBoard::publish(const Status::Control& control) {
    change([&] { return control_ = control, true; });
}

void StatusBoard::publish(Alternative alternative) {
    change([&] { return alternative_ = std::move(alternative), true; });
}

void StatusBoard::expect_observed() {
    const std::lock_guard lock(mutex_);
    ++unjudged_;
}

void StatusBoard::publish_observed(Standing observed) {
    change([&] {
        observed_ = std::move(observed);
        --unjudged_;
        is_judged_.notify_all();
        return true;
    });
}

void StatusBoard::await_observed() {
    constexpr std::chrono::seconds kPatience(5);
    std::unique_lock lock(mutex_);
    is_judged_.wait_for(lock, kPatience, [&] { return unjudged_ == 0; });
}

void StatusBoard::note_unguarded(std::string reason) {
    change([&] { return std::exchange(unguarded_, reason) != reason; });
}

void StatusBoard::note_socket(std::string path) {
    change([&] { return socket_ = std::move(path), true; });
}

bool StatusBoard::warn(std::string warning) {
    bool is_news = false;
    change([&] { return is_news = warnings_.insert(std::move(warning)).second; });
    return is_news;
}

// A handover raises no event.
void StatusBoard::look_at_opensm() {
    const auto state = osm_.subn.sm_state;
    if (state == IB_SMINFO_STATE_STANDBY || state == IB_SMINFO_STATE_NOTACTIVE) standing_ = observed_ = {};
    const bool is_master = state == IB_SMINFO_STATE_MASTER;
    news_ += std::exchange(is_master_, is_master) != is_master;
    const std::optional<Glance> glance = glance_at(osm_);
    if (!glance) return;
    news_ += std::exchange(others_, glance->others) != glance->others;
    // Our own engines tell of their refusals.
    const bool was_refused =
        std::exchange(is_refused_, !glance->has_routed.value_or(!is_refused_) && is_master_ &&
                                       standing_.refusals.empty() && standing_.phase != Phase::Waiting);
    news_ += was_refused != is_refused_;
}

// A sweeper that hangs between two sweeps raises no event. But it leaves OpenSM's signals to it unread.
void StatusBoard::look_at_sweeper() {
    constexpr std::chrono::seconds kUsualDelay(10);
    const Time now = std::chrono::steady_clock::now();
    if (standing_.phase < Phase::Waiting || !has_unread_signal(osm_)) {
        signalled_since_.reset();
        news_ += std::exchange(overdue_since_, 0) != 0;
    } else if (!signalled_since_) {
        signalled_since_ = now;
    } else if (overdue_since_ == 0 && now - *signalled_since_ > kUsualDelay) {
        overdue_since_ = std::time(nullptr) - kUsualDelay.count();
        ++news_;
    }
}

std::uint64_t StatusBoard::look_round() {
    const std::lock_guard lock(mutex_);
    look_at_opensm();
    look_at_sweeper();
    return news_;
}

Standing StatusBoard::merged_standing() const {
    if (standing_.phase != Phase::Observing) return standing_;
    Standing merged = observed_;
    merged.phase = standing_.phase;
    merged.since = standing_.since;
    merged.last_routed = standing_.last_routed;
    merged.other_engine = standing_.other_engine;
    merged.refusals = standing_.refusals;
    merged.file_faults = standing_.file_faults;
    return merged;
}

Standing StatusBoard::standing() {
    const std::lock_guard lock(mutex_);
    look_at_opensm();
    return merged_standing();
}

Status StatusBoard::status() {
    look_round();
    const std::lock_guard composing(composer_mutex_);
    std::unique_lock lock(mutex_);
    const Standing standing = merged_standing();
    const Alternative alternative = alternative_;
    lock.unlock();
    Status status =
        composer_.compose(standing, std::chrono::steady_clock::now(), std::time(nullptr), alternative);
    lock.lock();
    status.control = control_;
    status.sweep_overdue_since = overdue_since_;
    status.master = is_master_;
    status.other_managers = others_;
    status.writer = {guid_text(guid_from(osm_.subn.sm_port_guid)), host_name(), getpid(), socket_};
    status.warnings.insert(status.warnings.end(), warnings_.begin(), warnings_.end());
    status.is_unguarded = standing.phase == Phase::Observing && !unguarded_.empty() && !is_refused_;
    if (status.is_unguarded) status.fallback = unguarded_;
    if (is_refused_ && standing.last_routed)
        status.headline = "NOT VERIFIED: the fabric may have changed since the tables were made.";
    if (is_refused_) {
        status.fallback = "no engine routes the fabric; see opensm's log";
        status.safe = status.is_unsafe = status.in_force = false;
    }
    return status;
}

}  // namespace ibweave
