// From the arguments of `ibweave try` to an opensm.conf for each engine.
#pragma once

#include "pipeline/engine.h"
#include "testbed/opensm.h"
#include "tools/cli/common/conf_flags.h"
#include "tools/cli/try/try_conf.h"

namespace ibweave {

struct TryOptions {
    ConfFlags conf;
    std::string conf_file;
    std::vector<std::string> conf_lines;
    std::string plugin_options;
    PluginFlags plugin_flags;
    std::string plugin;  // empty: look for it
    double timeout = 600;
};

// Ours, then OpenSM's.
std::vector<std::string_view> triable_engines(const std::optional<Engine>& outside = {});
bool is_our_engine(const std::string& engine);

class TrySettings {
public:
    // Throws Error on an option that opensm would misread, or that names a missing file.
    TrySettings(const TryOptions& options, const Fabric& fabric);

    // Throws Error unless `engine` is one of triable_engines().
    OpensmSettings for_engine(const std::string& engine) const;
    std::string partitions_file() const { return conf_.value_of("partition_config_file"); }
    // Of the settings that are not passed on as they were given.
    const Warnings& warnings() const { return conf_.warnings(); }
    // Adds what opensm has said of its settings. Throws Error if that is about an --option.
    void review(const std::string& opensm_output, Warnings& warnings) const {
        conf_.review(opensm_output, warnings);
    }

private:
    TryOptions options_;
    TryConf conf_;
    std::optional<Engine> outside_;
    unsigned lmc_ = 0;
};

}  // namespace ibweave
