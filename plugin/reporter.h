// Composes the status from what happens in a sweep.
#pragma once

#include "plugin/status_writer.h"
#include "plugin/updater.h"

namespace ibweave {

class Reporter {
public:
    Reporter(const osm_opensm_t& osm, const PluginLog& log, const Options& options)
        : writer_(osm, log, options) {}

    void begin_sweep() { refusals_.clear(); }
    // Under OpenSM's lock.
    void note_refusal(std::string_view engine, std::string_view reason);
    void report(const std::shared_ptr<const RoutedFabric>& routed, const PartsOutOfUse& unused,
                const LostParts& lost, const Updater& updater);
    void report_other_engine(std::string_view name);
    StatusWriter& writer() { return writer_; }

private:
    Status status_;
    std::weak_ptr<const RoutedFabric> described_;  // what status_ has the figures of
    std::string refusals_;                         // since the last routing ended
    StatusWriter writer_;
};

}  // namespace ibweave
