// The last changes of the tables, and their file, which a thread of its own writes.
#pragma once

#include <deque>

#include "frontend/errand.h"
#include "plugin/alarm.h"
#include "plugin/log.h"

namespace ibweave {

class HistoryKeeper {
public:
    HistoryKeeper(osm_opensm_t& osm, const PluginLog& log) : osm_(osm), log_(log) {}
    HistoryKeeper(const HistoryKeeper&) = delete;
    HistoryKeeper& operator=(const HistoryKeeper&) = delete;
    ~HistoryKeeper();

    // Never waits. A record without a time gets the present one.
    void add(command::Record record);
    // The oldest first, those before a restart too.
    std::vector<ChangeRecord> all();

private:
    void catch_up() noexcept;
    void read_file();
    void write_file();

    osm_opensm_t& osm_;
    const PluginLog& log_;

    std::mutex queue_mutex_;
    std::deque<command::Record> queue_;

    std::mutex mutex_;
    bool has_read_ = false;
    std::vector<ChangeRecord> changes_;
    Errand<std::optional<StateFile>> reading_;
    Errand<bool> writing_;
    bool has_failed_ = false;
    std::optional<Alarm> alarm_{std::in_place, [this] { catch_up(); }};
};

}  // namespace ibweave
