// Carries out the manager's commands in OpenSM.
#pragma once

#include <filesystem>

#include "frontend/errand.h"
#include "frontend/options.h"
#include "manager/driver.h"
#include "plugin/history_keeper.h"
#include "plugin/status_board.h"
#include "plugin/trap_queue.h"
#include "plugin/wire.h"

namespace ibweave {

// In OpenSM's dump_files_dir.
std::filesystem::path dump_file(const osm_opensm_t& osm, const char* name);

class OpensmSurroundings final : public Surroundings {
public:
    OpensmSurroundings(osm_opensm_t& osm, PluginLog& log, StatusBoard& board, HistoryKeeper& history,
                       const Options& options);

    Driver& driver() { return driver_; }
    TrapQueue& traps() { return traps_; }
    // Whether a table has been written since the last call.
    bool take_has_written() { return std::exchange(has_written_, false); }

    Time now() const override { return std::chrono::steady_clock::now(); }
    void publish(Standing standing) override { board_.publish(std::move(standing)); }
    event::Replies run(const command::Exchange& exchange) override;
    event::MulticastSent run(const command::SendMulticast& send) override;
    void run(const command::WriteTree& tree) override;
    void run(const command::AskSweep& ask) override;
    void run(const command::WakeAt& wake) override;
    void run(const command::Store& store) override;
    void run(const command::StoreDrains& store) override;
    void run(const command::Record& record) override { history_.add(record); }
    void run(const command::Log& log) override;

private:
    void wake() noexcept;
    void write_files(std::function<void()> write);

    osm_opensm_t& osm_;
    PluginLog& log_;
    StatusBoard& board_;
    HistoryKeeper& history_;
    Wire wire_;
    TrapQueue traps_;
    Driver driver_;
    bool has_written_ = false;
    Errand<std::string> storing_;
    std::string storing_failure_;
    Alarm alarm_{[this] { wake(); }};
};

}  // namespace ibweave
