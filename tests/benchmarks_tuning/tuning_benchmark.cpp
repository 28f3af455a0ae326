// Switches off, halves and doubles the constants of routing, and prints which figures move.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <numeric>
#include <optional>
#include <sstream>

#include "tests/benchmarks_tuning/constants.h"
#include "tests/benchmarks_tuning/figures.h"

namespace ibweave::ablation {
namespace {

struct Options {
    std::vector<std::string> trials;
    std::vector<std::string> captures;
    std::vector<std::string> scenarios;
    unsigned repeats = 1;
};

struct Setting {
    const Constant* constant;
    double value;
};

// The constants that change together.
using Variant = std::vector<Setting>;

// In per cent, for each scenario to which the figure applies.
using Changes = std::vector<double>;

double percent_change(double before, double after) {
    return before == after ? 0 : 100 * (after - before) / (before > 0 ? before : 1);
}

std::string summary(const Changes& changes) {
    const auto [least, most] = std::ranges::minmax(changes);
    const double mean = std::reduce(changes.begin(), changes.end()) / static_cast<double>(changes.size());
    return fmt::format("{:+.1f}% ({:+.1f} to {:+.1f})", mean, least, most);
}

class Ablation {
public:
    explicit Ablation(const Options& options)
        : options_(options), constants_(constants_in(tuning_, budget_)) {
        for (Scenario& scenario : generated_scenarios()) subjects_.push_back({std::move(scenario)});
        for (const std::string& path : options.captures) subjects_.push_back({captured_scenario(path)});
    }

    void run() {
        for (const std::string& trial : options_.trials) {
            if (trial.find('=') == std::string::npos) {
                vary(named(trial));
            } else {
                compare(parsed(trial));
            }
        }
        if (!options_.trials.empty()) return;
        for (const Constant& constant : constants_) vary(constant);
    }

private:
    struct Subject {
        Scenario scenario;
        std::optional<Meter> meter{};
        Outcome usual{};
    };

    const Constant& named(const std::string& name) const {
        const auto found = std::ranges::find(constants_, name, &Constant::name);
        if (found == constants_.end()) throw Error("no constant is named {}", name);
        return *found;
    }

    Variant parsed(const std::string& trial) const {
        Variant variant;
        std::istringstream text(trial);
        for (std::string name, value; std::getline(text, name, '=') && std::getline(text, value, ',');)
            variant.push_back({&named(name), std::stod(value)});
        return variant;
    }

    void vary(const Constant& constant) {
        for (const double value : constant.variants()) compare({{&constant, value}});
    }

    bool is_chosen(const Scenario& scenario, const Variant& variant) const {
        if (!options_.scenarios.empty()) {
            return std::ranges::any_of(options_.scenarios, [&](const std::string& part) {
                return scenario.name.find(part) != std::string::npos;
            });
        }
        return std::ranges::any_of(variant, [&](const Setting& setting) {
            return std::ranges::count(setting.constant->groups, scenario.group) > 0;
        });
    }

    static void prepare(Subject& subject) {
        subject.usual = subject.meter.emplace(subject.scenario.sweeps()).run({}, {});
        fmt::print("  unchanged | {} | {:.3f} s", subject.scenario.name, subject.usual.seconds);
        for (std::size_t figure = 0; figure < kFigureCount; ++figure) {
            if (const double value = subject.usual.figures[figure]; value != 0)
                fmt::print(", {} {:.6g}", kFigureNames[figure], value);
        }
        fmt::print("\n");
    }

    // A machine's speed drifts, so repeats take turns with the unchanged run, and the least times count.
    Outcome measure(Subject& subject) const {
        if (!subject.meter) prepare(subject);
        Outcome outcome = subject.meter->run(tuning_, budget_);
        for (unsigned repeat = 1; repeat < options_.repeats; ++repeat) {
            const double usual = subject.meter->run({}, {}).seconds;
            subject.usual.seconds = repeat == 1 ? usual : std::min(usual, subject.usual.seconds);
            outcome.seconds = std::min(outcome.seconds, subject.meter->run(tuning_, budget_).seconds);
        }
        return outcome;
    }

    void compare(const Variant& variant) {
        std::string title;
        for (const auto& [constant, value] : variant) {
            constant->set(value);
            title += fmt::format("{}{}={:.4g}", title.empty() ? "" : ",", constant->name, constant->value());
        }
        std::array<Changes, kFigureCount> changes;
        double usual_seconds = 0, seconds = 0;
        unsigned tried = 0, differing = 0;
        for (Subject& subject : subjects_) {
            if (!is_chosen(subject.scenario, variant)) continue;
            const Outcome outcome = measure(subject);
            const Outcome& usual = subject.usual;
            ++tried;
            differing += outcome.hashes != usual.hashes;
            usual_seconds += usual.seconds;
            seconds += outcome.seconds;
            fmt::print("  {} | {} | time {:+.0f}%", title, subject.scenario.name,
                       percent_change(usual.seconds, outcome.seconds));
            for (std::size_t figure = 0; figure < kFigureCount; ++figure) {
                if (usual.figures[figure] == 0 && outcome.figures[figure] == 0) continue;
                const double change = percent_change(usual.figures[figure], outcome.figures[figure]);
                changes[figure].push_back(change);
                if (change != 0) fmt::print(", {} {:+.1f}%", kFigureNames[figure], change);
            }
            fmt::print("\n");
        }
        fmt::print("{} | {} of {} differ | time {:+.0f}%", title, differing, tried,
                   percent_change(usual_seconds, seconds));
        for (std::size_t figure = 0; figure < kFigureCount; ++figure) {
            if (std::ranges::any_of(changes[figure], [](double change) { return change != 0; }))
                fmt::print(", {} {}", kFigureNames[figure], summary(changes[figure]));
        }
        fmt::print("\n");
        std::fflush(stdout);
        tuning_ = {};
        budget_ = {};
    }

    const Options& options_;
    Tuning tuning_;
    Budget budget_;
    std::vector<Constant> constants_;
    std::vector<Subject> subjects_;
};

}  // namespace
}  // namespace ibweave::ablation

int main(int argc, char** argv) try {
    ibweave::ablation::Options options;
    CLI::App app("Vary the constants of routing, and print which figures move");
    app.add_option(
        "TRIAL", options.trials,
        "NAME for all its variants, or NAME=VALUE[,NAME=VALUE..] for one; default: every constant");
    app.add_option("--capture", options.captures, "A topology file to route beside the generated trees")
        ->allow_extra_args(false);
    app.add_option("--on", options.scenarios, "Use the scenarios whose names contain this, and no others")
        ->allow_extra_args(false);
    app.add_option("--repeats", options.repeats, "Take the least time of so many runs");
    CLI11_PARSE(app, argc, argv);
    ibweave::ablation::Ablation(options).run();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
