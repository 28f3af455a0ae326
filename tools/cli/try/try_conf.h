// Makes an operator's settings fit for a simulated subnet: files that are read get absolute paths, and what
// belongs to the real subnet manager's host is left out.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/opensm_conf.h"
#include "formats/text/warnings.h"

namespace ibweave {

// Options of the plugin that were given as to `route`, each with its value.
using PluginFlags = std::map<std::string, std::string>;

class TryConf {
public:
    enum class Source { File, Option };

    // Each may be empty, and wins over the one before. Throws Error on a setting that opensm would misread,
    // or that names a missing file.
    TryConf(const std::string& file, const std::vector<std::string>& options,
            const std::string& plugin_options, const PluginFlags& plugin_flags);

    std::vector<std::string> lines(Source source) const;
    bool sets(const std::string& key) const { return settings_.contains(key); }
    // Empty if it is not set.
    std::string value_of(const std::string& key) const { return sets(key) ? settings_.at(key).value : ""; }
    const std::string& engine_file() const { return engine_file_; }
    const Warnings& warnings() const { return warnings_; }

    // opensm carries on after a bad setting. That is a warning for a file, which may be another opensm's, and
    // throws Error for an option.
    void review(const std::string& opensm_output, Warnings& warnings) const;

private:
    struct Given {
        std::string value;
        Source source = Source::File;
    };

    // Returns whether the setting is passed on.
    bool adapt(const std::string& key, Given& given);
    std::string confined(const std::string& plugin_options);

    std::map<std::string, Given> settings_;
    std::string engine_file_;
    Warnings warnings_;
};

}  // namespace ibweave
