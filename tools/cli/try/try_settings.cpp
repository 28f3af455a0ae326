#include "tools/cli/try/try_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "engines/registry.h"
#include "fabric/names.h"
#include "frontend/engine_file.h"
#include "testbed/trial.h"

namespace ibweave {
namespace {

// Their freedom from deadlock rests on SL2VL tables, which opensm programs only with qos.
bool needs_qos(const std::string& engine) {
    return engine == "dfsssp" || engine == "lash" || engine == "torus-2QoS";
}

std::vector<std::string> given_conf_lines(const TryOptions& options) {
    std::vector<std::string> lines = options.conf_lines;
    std::ranges::copy(conf_lines_of(options.conf), std::back_inserter(lines));
    return lines;
}

}  // namespace

std::vector<std::string_view> triable_engines(const std::optional<Engine>& outside) {
    std::vector<std::string_view> names = engine_names(outside);
    std::ranges::copy(kOpensmEngines, std::back_inserter(names));
    return names;
}

bool is_our_engine(const std::string& engine) {
    return std::ranges::count(kOpensmEngines, engine) == 0;
}

TrySettings::TrySettings(const TryOptions& options, const Fabric& fabric)
    : options_(options),
      conf_(options.conf_file, given_conf_lines(options), options.plugin_options, options.plugin_flags),
      outside_(load_engine(conf_.engine_file())) {
    for (const EndpointId host : fabric.hosts()) {
        lmc_ = std::max<unsigned>(lmc_, std::bit_width(fabric.endpoints()[host].lid_count / 2));
    }
}

OpensmSettings TrySettings::for_engine(const std::string& engine) const {
    const std::vector<std::string_view> known = triable_engines(outside_);
    if (std::count(known.begin(), known.end(), engine) == 0) {
        throw Error("there is no engine \"{}\"; choose from {}", printable(engine), fmt::join(known, ", "));
    }
    if (engine == "file" && !conf_.sets("lfts_file")) {
        throw Error("without tables the engine `file` is minhop; give --option 'lfts_file FILE'");
    }
    OpensmSettings settings{
        .options = {fmt::format("routing_engine {},no_fallback", engine), fmt::format("lmc {}", lmc_)},
        .timeout = Seconds{options_.timeout}};
    const auto add = [&](TryConf::Source source) {
        std::ranges::copy(conf_.lines(source), std::back_inserter(settings.options));
    };
    add(TryConf::Source::File);
    if (options_.conf.qos || needs_qos(engine)) settings.options.emplace_back("qos TRUE");
    if (options_.conf.qos)
        settings.options.emplace_back("nue_max_num_vls 0");  // all of them, as the others get
    add(TryConf::Source::Option);
    if (is_our_engine(engine)) {
        settings.plugins = {options_.plugin.empty() ? find_plugin("libibweave.so")
                                                    : std::filesystem::path(options_.plugin)};
    }
    return settings;
}

}  // namespace ibweave
