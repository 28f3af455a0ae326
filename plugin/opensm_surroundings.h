// Carries out the manager's commands in OpenSM.
#pragma once

#include <filesystem>

#include "manager/driver.h"
#include "plugin/errand.h"
#include "plugin/status_writer.h"
#include "plugin/trap_queue.h"
#include "plugin/wire.h"

namespace ibweave {

// In OpenSM's dump_files_dir.
std::filesystem::path dump_file(const osm_opensm_t& osm, const char* name);

class OpensmSurroundings final : public Surroundings {
public:
    OpensmSurroundings(osm_opensm_t& osm, PluginLog& log, StatusWriter& status, const Options& options);

    Driver& driver() { return driver_; }
    TrapQueue& traps() { return traps_; }
    // Whether a table has been written since the last call.
    bool take_has_written() { return std::exchange(has_written_, false); }

    Time now() const override { return std::chrono::steady_clock::now(); }
    void publish(Standing standing) override { status_.publish(std::move(standing)); }
    event::Replies run(const command::Exchange& exchange) override;
    event::MulticastSent run(const command::SendMulticast& send) override;
    void run(const command::WriteTree& tree) override;
    void run(const command::AskSweep& ask) override;
    void run(const command::WakeAt& wake) override;
    void run(const command::Store& store) override;
    void run(const command::Log& log) override;

private:
    void wake() noexcept;

    osm_opensm_t& osm_;
    PluginLog& log_;
    StatusWriter& status_;
    Wire wire_;
    TrapQueue traps_;
    Driver driver_;
    bool has_written_ = false;
    Errand<std::string> storing_;
    std::string storing_failure_;
    Alarm alarm_{[this] { wake(); }};
};

}  // namespace ibweave
