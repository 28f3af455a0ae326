// Where the operator's commands meet the sweeper: the socket, and the order that waits for the next routing.
#pragma once

#include "frontend/desk.h"
#include "plugin/history_keeper.h"
#include "plugin/status_board.h"

namespace ibweave {

class OrderBox final : RunningManager {
public:
    OrderBox(osm_opensm_t& osm, const PluginLog& log, StatusBoard& board, HistoryKeeper& history)
        : osm_(osm), log_(log), board_(board), history_(history) {}

    // Once OpenSM has its port. Only the first call counts, and a failure is a warning.
    void listen(const std::string& given_path);
    std::optional<Order> take();

private:
    Standing standing() override { return board_.standing(); }
    Status status() override;
    std::vector<ChangeRecord> history() override { return history_.all(); }
    void give(Order order) override;
    bool take_back() override { return take().has_value(); }

    osm_opensm_t& osm_;
    const PluginLog& log_;
    StatusBoard& board_;
    HistoryKeeper& history_;

    std::mutex mutex_;
    std::optional<Order> order_;

    Desk desk_{*this};
    bool has_tried_ = false;
    std::optional<CommandSocket> socket_;  // last, so that its threads end first
};

}  // namespace ibweave
