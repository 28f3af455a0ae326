#pragma once

#include "testbed/ibsim.h"

namespace ibweave {

struct OpensmSettings {
    // Lines of opensm.conf, such as "routing_engine updn,no_fallback". With "log_flags 0x43" opensm dumps its
    // tables into Opensm::folder() at each sweep. Lines that would detach it or move its files have no
    // effect.
    std::vector<std::string> options{};
    std::vector<std::filesystem::path> plugins{};  // in place of `event_plugin_name`
    std::string host{};                            // as for Ibsim::run
    std::map<std::string, std::string> environment{};
    Seconds timeout{120};  // for each sweep
    bool sweeps_on_traps = false;
};

enum class Sweep { Up, Refused };

// The installed opensm on a private ibsim, with a cache and a folder of its own. By default it sweeps only
// when told to.
class Opensm {
public:
    // Starts the first sweep. Throws Error on an option that is not one plain line.
    Opensm(const Ibsim& sim, const OpensmSettings& settings);

    // Waits for the sweep under way. Throws Error when opensm ends or runs out of time.
    Sweep wait();
    // Before something else than resweep() starts the next sweep.
    void expect_sweep() { sweep_start_ = log().size(); }
    // Starts a heavy sweep, and waits for it.
    Sweep resweep();
    // Waits for `text` to appear in sweep_log(). Throws like wait().
    void wait_for_log(std::string_view text);
    // Sends SIGTERM and waits for the end. The destructor just kills.
    Outcome terminate();

    const std::string& log();
    // The part of log() since the last sweep was started.
    std::string sweep_log() { return log().substr(sweep_start_); }
    const ScratchFolder& folder() const { return folder_; }
    Process& process() { return process_; }

private:
    bool logged(std::string_view text) const { return log_.find(text, sweep_start_) != std::string::npos; }
    void await(const std::function<bool()>& done);

    ScratchFolder folder_;
    Process process_;
    Seconds timeout_;
    std::string log_;
    std::size_t sweep_start_ = 0;
};

// Throws Error unless opensm would read `line` as one whole setting.
void require_conf_line(const std::string& line);

}  // namespace ibweave
