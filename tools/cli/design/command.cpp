#include "tools/cli/common/command.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/counts.h"
#include "engines/registry.h"
#include "formats/text/output_file.h"
#include "frontend/number_checks.h"
#include "tools/cli/common/file_arguments.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/progress_line.h"
#include "tools/cli/common/rate_flag.h"
#include "tools/cli/design/design_output.h"

namespace ibweave {
namespace {

// Each design is routed, and rerouted twice.
constexpr unsigned kMostHostsToDesignFor = 20'000;

struct DesignArguments {
    design::Brief brief;
    std::optional<LinkRate> rate;
    design::Prices prices;
    Request request;
    std::string plot;
    bool json = false, progress = false;
};

ExitCode run_design(DesignArguments given) {
    const design::Prices& prices = given.prices;
    const bool has_prices = prices.per_switch + prices.per_cable + prices.per_host > 0;
    std::optional<OutputFile> plot;
    if (!given.plot.empty()) plot.emplace(given.plot);
    const ProgressLine line(given.progress);
    given.request.progress = line.progress();
    design::Shortlist list = design::appraise(given.brief, has_prices ? std::optional(prices) : std::nullopt,
                                              engine_named("weave"), given.request);
    line.clear();
    print_warnings(list.left_out);
    if (list.designs.empty())
        throw Error("no network within the limits joins {} by switches of {} ports; give a larger --radix",
                    counted(given.brief.hosts, "host"), given.brief.radix);
    const DesignReport report{given.brief, given.rate, given.request.qos, std::move(list.designs)};
    if (plot) {
        plot->write(designs_svg(report));
        plot->commit();
    }
    given.json ? print_json(designs_json(report)) : fmt::print("{}", designs_text(report));
    return ExitCode::Fine;
}

}  // namespace

Action define_design(CLI::App& app) {
    const auto given = std::make_shared<DesignArguments>();
    const auto add_count = [&](const char* name, unsigned& count, const char* help, unsigned least,
                               unsigned most) {
        return app.add_option(name, count, help)
            ->check(CLI::Range(least, most).description(""))
            ->type_name("N");
    };
    add_count("--hosts", given->brief.hosts, "The adapters to connect", 2, kMostHostsToDesignFor)->required();
    add_count("--radix", given->brief.radix, "The ports of a switch", 4, kMaxPorts)->required();
    add_rate_option(app, given->rate, "Of every cable, as in NDR or 2xHDR");
    add_count("--rails", given->brief.rails,
              "The adapters of a server in the designs with rails; 1 for no such designs", 1, 64)
        ->capture_default_str();
    const auto add_price = [&](const char* name, double& price, const char* help) {
        app.add_option(name, price, help)->check(real_number(0, 1e12));
    };
    add_price("--switch-price", given->prices.per_switch, "Of one switch, in any currency");
    add_price("--cable-price", given->prices.per_cable, "Of a cable between switches");
    add_price("--host-price", given->prices.per_host, "Of a host's cable, with its adapter if you like");
    app.add_flag("--qos", given->request.qos, "Route as with `qos TRUE`, which lets engines use more VLs");
    add_plot_option(app, "--plot", given->plot, "Write bandwidth against cost as SVG");
    add_count("--threads", given->request.options.threads, "Designs to route at once; 0 is one for each core",
              0, 256)
        ->capture_default_str();
    add_json_flag(app, given->json);
    add_progress_flag(app, given->progress);
    app.footer(
        "Example:\n  ibweave design --hosts 400 --radix 40 --rate NDR --switch-price 20000 --cable-price "
        "600");
    return [given] { return run_design(*given); };
}

}  // namespace ibweave
