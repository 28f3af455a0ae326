// The traps that tell of a changed link, from OpenSM's dispatcher to the sweeper.
#pragma once

#include <mutex>
#include <utility>

#include "manager/events.h"
#include "plugin/opensm_api.h"

namespace ibweave {

class TrapQueue {
public:
    // Under OpenSM's lock, so it must not wait for the sweeper.
    void note(const ib_mad_notice_attr_t& notice) {
        if (!ib_notice_is_generic(&notice) ||
            cl_ntoh16(notice.g_or_v.generic.trap_num) != SM_LINK_STATE_CHANGED_TRAP)
            return;
        const std::lock_guard lock(mutex_);
        first_of_.try_emplace(lid_from(notice.issuer_lid), std::chrono::steady_clock::now());
    }

    std::optional<Time> first() {
        const std::lock_guard lock(mutex_);
        std::optional<Time> earliest;
        for (const auto& [from, time] : first_of_) earliest = std::min(earliest.value_or(time), time);
        return earliest;
    }

    std::vector<Trap> take() {
        const std::lock_guard lock(mutex_);
        std::vector<Trap> traps;
        for (const auto& [from, time] : std::exchange(first_of_, {})) traps.push_back({from, time});
        return traps;
    }

private:
    std::mutex mutex_;
    std::map<Lid, Time> first_of_;
};

}  // namespace ibweave
