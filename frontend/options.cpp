#include "frontend/options.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cctype>
#include <charconv>
#include <map>
#include <sstream>

#include "base/error.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

// "0-3,6"
template <class Id>
std::vector<Id> parse_id_list(const std::string& option, const std::string& text, unsigned count) {
    std::vector<Id> ids;
    std::istringstream items(text.empty() ? "," : text);
    for (std::string item; std::getline(items, item, ',');) {
        const char* const end = item.data() + item.size();
        unsigned first = 0;
        std::from_chars_result read = std::from_chars(item.data(), end, first);
        unsigned last = first;
        if (read.ec == std::errc{} && read.ptr != end && *read.ptr == '-')
            read = std::from_chars(read.ptr + 1, end, last);
        if (read.ec != std::errc{} || read.ptr != end || first > last || last >= count) {
            throw CLI::ValidationError(option,
                                       fmt::format("give numbers from 0 to {}, as in 0-3,6", count - 1));
        }
        for (unsigned id = first; id <= last; ++id) ids.push_back(static_cast<Id>(id));
    }
    return ids;
}

template <class Id>
void add_id_list(CLI::App& arguments, const char* option, std::vector<Id>& ids, unsigned count,
                 const char* help) {
    const auto take = [option, &ids, count](const std::string& list) {
        ids = parse_id_list<Id>(option, list, count);
    };
    arguments.add_option_function<std::string>(option, take, help)->type_name("LIST");
}

void add_factor(CLI::App& arguments, const char* option, double& factor, const char* help) {
    const auto take = [option, &factor](double value) {
        if (!(value >= 1)) throw CLI::ValidationError(option, "give a factor of at least 1");
        factor = value;
    };
    arguments.add_option_function<double>(option, take, help)->type_name("FACTOR");
}

void add_plugin_options(CLI::App& arguments, Options& options) {
    constexpr unsigned kMost = 1000, kWeek = 7 * 24 * 3600, kLongestPauseMs = 10'000;
    arguments.add_flag_callback("--no-staging", [&options] { options.sending.is_staged = false; });
    arguments.add_flag_callback("--no-healing", [&options] { options.sending.heals = false; });
    arguments.add_option("--stage-pause", options.sending.pause_ms)->check(CLI::Range(0U, kLongestPauseMs));
    arguments.add_option("--flap-count", options.flaps.count)->check(CLI::Range(0U, kMost));
    arguments.add_option("--flap-window", options.flaps.window_seconds)->check(CLI::Range(1U, kWeek));
    arguments.add_option("--flap-quiet", options.flaps.quiet_seconds)->check(CLI::Range(1U, kWeek));
    arguments.add_flag("--guard", options.guards);
    arguments.add_option("--socket", options.socket);
    arguments.add_option("--status-file", options.status_file);
    arguments.add_option("--metrics-file", options.metrics_file);
    add_control_options(arguments, options.control, "");
    arguments.add_option("--control-max-drained", options.control.most_drained)->check(CLI::Range(0U, kMost));
}

// With quotes honoured as on a command line. A prefix command passes on all that follows its first word.
std::vector<std::string> words_of(const std::string& text) {
    CLI::App splitter;
    splitter.prefix_command()->parse("options " + text);
    const std::vector<std::string> words = splitter.remaining();
    return {words.begin() + 1, words.end()};
}

std::string joined(const std::vector<std::string>& words) {
    return fmt::format("{}", fmt::join(words, " "));
}

// Each option with the words that follow it.
std::vector<std::vector<std::string>> split_by_option(const std::string& text) {
    std::vector<std::vector<std::string>> groups;
    for (std::string& word : words_of(text)) {
        if (word.empty()) continue;
        if (groups.empty() || word.starts_with("--")) groups.emplace_back();
        groups.back().push_back(std::move(word));
    }
    return groups;
}

}  // namespace

void add_workload_options(CLI::App& arguments, WorkloadFiles& files) {
    arguments
        .add_option("--jobs-file", files.jobs,
                    "The running jobs: JOB HOSTLIST on each line, or squeue's output")
        ->type_name("FILE");
    arguments
        .add_option("--traffic-file", files.traffic, "Known flows: SOURCE DESTINATION [SHARE] on each line")
        ->type_name("FILE");
}

const std::map<std::string, PathSlScheme>& lane_mappings() {
    static const std::map<std::string, PathSlScheme> mappings{
        {"none", PathSlScheme::None}, {"path2sl", PathSlScheme::Path2Sl}, {"dbbm", PathSlScheme::Dbbm},
        {"bbq", PathSlScheme::Bbq},   {"tenant", PathSlScheme::Tenant},   {"port", PathSlScheme::Port}};
    return mappings;
}

void add_route_options(CLI::App& arguments, Options& options) {
    constexpr unsigned kMostThreads = 256;
    arguments
        .add_option_function<std::string>(
            "--lanes",
            [&options](const std::string& name) { options.routing.lanes = lane_mappings().at(name); },
            "How to spread traffic over VLs; needs QoS (default: path2sl for that engine, tenant where there "
            "are tenants, else none)")
        ->transform(CLI::IsMember(lane_mappings(), CLI::ignore_case));
    add_id_list(arguments, "--lane-sls", options.routing.lane_sls, kSlCount,
                "The SLs that ibweave may take, such as 0-3,6 (default: all)");
    add_id_list(arguments, "--lane-vls", options.routing.lane_vls, kMaxDataVls,
                "The VLs that ibweave may take (default: all)");
    arguments
        .add_option("--threads", options.routing.threads,
                    "Threads to route with; the tables are the same (default: one per core)")
        ->check(CLI::Range(0U, kMostThreads));
    arguments
        .add_option("--engine-file", options.engine_file,
                    "A shared object with one more engine, built against ibweave/engine.h")
        ->type_name("FILE");
    arguments
        .add_option("--drain-file", options.drain_file,
                    "Cables and switches to keep traffic off, one to a line")
        ->type_name("FILE");
    add_workload_options(arguments, options.workload_files);
    arguments.add_flag("--uniform", options.routing.is_uniform,
                       "Balance only all hosts sending to all, with no heed to bottlenecks, rails, "
                       "partitions or first LIDs");
    arguments.add_flag("--keep-routes", options.routing.keeps_routes,
                       "Move no route in use that works, however it is balanced");
    add_factor(
        arguments, "--rebalance-threshold", options.routing.rebalance_threshold,
        "Move working routes once the peak load passes this times that of a full routing (default: 1.1)");
    add_factor(arguments, "--lossy-threshold", options.routing.lossy_threshold,
               "Above this, move them even if some pairs go dark for a moment (default: never)");
}

void add_control_options(CLI::App& arguments, control::ControlOptions& options, const char* help) {
    constexpr unsigned kMostPolls = 1000;
    const auto take = [&options](const std::vector<std::string>& words) {
        options.is_on = false;
        options.allows = {};
        for (std::string word : words) {
            for (char& letter : word)
                letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
            if (!options.allow(word))
                throw CLI::ValidationError("--control", fmt::format("give off, advise, or any of {}",
                                                                    fmt::join(control::kRemedyNames, ",")));
        }
    };
    arguments.add_option_function<std::vector<std::string>>("--control", take, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("LIST");
    arguments.add_option("--control-polls", options.lasting_polls, "Polls for which a condition must last")
        ->check(CLI::Range(1U, kMostPolls).description(""))
        ->type_name("N")
        ->capture_default_str();
}

Options parse_route_options(const std::string& text) {
    Options options;
    CLI::App arguments;
    arguments.set_help_flag();
    add_route_options(arguments, options);
    try {
        arguments.parse(text);
    } catch (const CLI::Error& error) {
        throw Error("{}; give flags that the plugin and `ibweave route` share", printable(error.what()));
    }
    return options;
}

Options parse_plugin_options(const std::string& text, std::vector<std::string>& warnings) {
    Options options;
    for (const std::vector<std::string>& words : split_by_option(text)) {
        Options changed = options;
        CLI::App arguments;
        arguments.set_help_flag();
        arguments.allow_extras();
        add_route_options(arguments, changed);
        add_plugin_options(arguments, changed);
        try {
            arguments.parse(std::vector<std::string>(words.rbegin(), words.rend()));
            options = changed;
            if (arguments.remaining().empty()) continue;
            warnings.push_back(fmt::format(
                "event_plugin_options: \"{}\" is not an option of ibweave and is left to other plugins",
                printable(joined(arguments.remaining()))));
        } catch (const CLI::Error& error) {
            warnings.push_back(
                fmt::format("event_plugin_options: \"{}\" is ignored: {}; correct it in opensm.conf",
                            printable(joined(words)), printable(error.what())));
        }
    }
    return options;
}

}  // namespace ibweave
