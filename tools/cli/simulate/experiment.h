// One variant's runs, at each load or size.
#pragma once

#include <memory>

#include "sim/run/simulate.h"
#include "tools/cli/simulate/run_output.h"
#include "tools/cli/simulate/subjects.h"

namespace ibweave {

// What runs are compared by. The keys are those of Experiment::figures().
struct Yardstick {
    struct Figure {
        const char* key = nullptr;
        const char* words = "";
        double scale = 1;
        int decimals = 1;
    };

    std::string traffic;
    Figure swept{};  // no key for a schedule
    std::vector<Figure> figures{};
};

class Experiment {
public:
    virtual ~Experiment() = default;

    virtual std::size_t run_count() const = 0;
    // Different runs may be under way at once.
    virtual void run(std::size_t number, const sim::SimProgress& progress) = 0;

    // All that follow are for when every run has ended.
    virtual std::vector<NamedRun> named_runs() const = 0;
    virtual bool has_finished() const { return true; }
    virtual std::string text() const = 0;
    virtual nlohmann::ordered_json json() const = 0;
    virtual std::string svg() const = 0;
    // Plain values, with the same keys for every run.
    virtual nlohmann::ordered_json figures(std::size_t number) const = 0;
    virtual Yardstick yardstick() const = 0;

    const SimSetting& setting() const { return setting_; }

protected:
    Experiment(const SimulateArguments& arguments, const Variant& variant, const SimSubject& subject);

    SimulateArguments arguments_;  // with the variant's seed
    const SimSubject& subject_;
    SimSetting setting_;
};

// One for each variant, in their order. Reads the files of traffic, and prints their warnings.
std::vector<std::unique_ptr<Experiment>> make_experiments(const SimulateArguments& arguments,
                                                          const std::vector<Variant>& variants,
                                                          SimSubjects& subjects);

}  // namespace ibweave
