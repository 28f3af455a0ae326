// Works beside tables that are not of our choosing, on two threads of its own: one judges them, and one at a
// low priority routes as weave would.
#pragma once

#include <deque>

#include "plugin/control_loop.h"
#include "plugin/history_keeper.h"

namespace ibweave {

class Shadow {
public:
    Shadow(const PluginLog& log, StatusBoard& board, HistoryKeeper& history, ControlLoop& control);

    // Neither waits.
    void observe(Sighting sighting);
    void compare_with(std::shared_ptr<const RoutedFabric> in_force);

private:
    void judge() noexcept;
    void judge(Sighting sighting);
    void route() noexcept;
    void complete(ObservedChange& change) const;

    const PluginLog& log_;
    StatusBoard& board_;
    HistoryKeeper& history_;
    ControlLoop& control_;
    const Engine ours_;
    const Progress until_exit_;

    std::mutex mutex_;
    std::deque<Sighting> sightings_;
    std::deque<ObservedChange> changes_;
    std::shared_ptr<const RoutedFabric> to_compare_;
    std::weak_ptr<const RoutedFabric> compared_;

    Observer observer_;
    std::string headline_;  // the last that was logged
    Alarm routing_{[this] { route(); }};
    Alarm judging_{[this] { judge(); }};  // it sets the other, so it ends first
};

}  // namespace ibweave
