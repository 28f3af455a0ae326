#include "tools/cli/common/command.h"

#include <fmt/format.h>
#include <unistd.h>

#include <mutex>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/parallel.h"
#include "formats/text/output_file.h"
#include "tools/cli/simulate/comparison.h"
#include "tools/cli/simulate/timeline_output.h"

namespace ibweave {
namespace {

// One line on a terminal; elsewhere a line for each tenth.
class SweepProgress {
public:
    explicit SweepProgress(std::size_t runs) : done_(runs) {}

    void note(std::size_t run, double done) {
        const std::lock_guard lock(mutex_);
        done_[run] = done;
        const int percent = 100 * std::accumulate(done_.begin(), done_.end(), 0.0) / done_.size();
        if (percent / step_ == shown_ / step_) return;
        shown_ = percent;
        if (on_terminal_ && percent == 100) return fmt::print(stderr, "\r\033[K");
        fmt::print(stderr, "simulating: {}%{}", percent, on_terminal_ ? '\r' : '\n');
    }

private:
    std::mutex mutex_;
    std::vector<double> done_;
    bool on_terminal_ = isatty(STDERR_FILENO) != 0;
    int step_ = on_terminal_ ? 1 : 10;
    int shown_ = 0;
};

// Opened first, so that a bad path does not cost a whole run.
class OptionalFile {
public:
    explicit OptionalFile(const std::string& path) {
        if (!path.empty()) file_.emplace(path);
    }

    void write(const std::function<std::string()>& text) {
        if (!file_) return;
        file_->write(text());
        file_->commit();
    }

private:
    std::optional<OutputFile> file_;
};

using Experiments = std::vector<std::unique_ptr<Experiment>>;

// The highest loads and sizes go first: they take longest, and a limit would refuse those.
void run_experiments(const SimulateArguments& arguments, const Experiments& experiments) {
    const std::size_t each = experiments.front()->run_count();
    SweepProgress progress(experiments.size() * each);
    parallel_for(experiments.size() * each, arguments.threads, [&](std::size_t turn, unsigned) {
        experiments[turn % experiments.size()]->run(each - 1 - turn / experiments.size(), [&](double done) {
            if (arguments.progress) progress.note(turn, done);
        });
    });
}

bool went_well(const std::unique_ptr<Experiment>& experiment) {
    return experiment->has_finished() &&
           std::ranges::all_of(experiment->named_runs(),
                               [](const NamedRun& run) { return run.result->sound(); });
}

ExitCode run_simulate(const SimulateArguments& arguments) {
    SimSubjects subjects(arguments);
    OptionalFile csv(arguments.csv), plot(arguments.plot), timeline(arguments.timeline),
        timeline_plot(arguments.timeline_plot);
    const std::vector<Variant> variants = variants_of(arguments);
    const Experiments experiments = make_experiments(arguments, variants, subjects);
    run_experiments(arguments, experiments);

    const SimComparison all{variants, experiments, arguments.seeds.size()};
    const Experiment& first = *experiments.front();
    const bool is_alone = experiments.size() == 1, lists_flows = !arguments.flows.empty();
    csv.write([&] { return comparison_csv(all); });
    plot.write([&] { return is_alone ? first.svg() : comparison_svg(all); });
    timeline.write([&] { return timeline_csv(first.named_runs(), lists_flows); });
    timeline_plot.write([&] { return timeline_svg(first.named_runs().back(), lists_flows); });
    if (arguments.inputs.json) {
        print_json(is_alone ? first.json() : comparison_json(all));
    } else {
        fmt::print("{}", is_alone ? first.text() : comparison_text(all));
    }
    return std::ranges::all_of(experiments, went_well) ? ExitCode::Fine : ExitCode::Finding;
}

}  // namespace

Action define_simulate(CLI::App& app) {
    const auto arguments = std::make_shared<SimulateArguments>();
    add_simulate_flags(app, *arguments);
    app.footer(
        "Exits with 1 on a deadlock, a lost packet or a schedule that cannot finish.\n\n"
        "Examples:\n"
        "  ibweave simulate tables/ --sweep --plot uniform.svg\n"
        "  ibweave simulate tables/ --traffic hotspot --hot-hosts 4 --cc ib\n"
        "  ibweave simulate tables/ --collective allreduce --jobs-file jobs\n"
        "  ibweave simulate fabric.net -e weave,dmodk-plain --cc none,ib --seed 1,2,3 --sweep --csv all.csv");
    return [arguments, &app] {
        settle_simulate_arguments(*arguments, app);
        return run_simulate(*arguments);
    };
}

}  // namespace ibweave
