#include "tools/cli/common/accounts.h"

#include "base/error.h"
#include "formats/text/line_reader.h"

namespace ibweave {

std::vector<std::string> add_counters(Account& account, const Inputs& inputs, const CounterInputs& counters,
                                      const Tables* tables, std::vector<Job> jobs) {
    try {
        Sides sides(*account.fabric);
        std::optional<SampledActivity> sampled = load_activity(inputs, counters, sides);
        if (!sampled) return {};
        account.diagnose(std::move(sides), std::move(sampled->activity), tables, std::move(jobs));
        return sampled->sources;
    } catch (const Error& failure) {
        if (!counters.samples.empty() || counters.seconds) throw;
        print_warnings({fmt::format("the counters are left out: {}", failure.what())});
        return {};
    }
}

void add_expectation(Account& account, const std::vector<std::string>& paths, const Inputs& inputs) {
    if (paths.empty()) return;
    std::vector<std::string> names(paths.size());
    std::ranges::transform(paths, names.begin(), file_name);
    account.expect(fmt::to_string(fmt::join(names, " and ")), load_expected(paths, inputs, *account.fabric));
}

std::optional<Update> plan_change(const DiffSide& from, const DiffSide& to, const TablesDiff& diff,
                                  Account& after) {
    if (diff.empty() || !to.verdict.safe()) return std::nullopt;
    // Stored tables can be safe and yet have no plan, as when routes into a part that is cut off go in
    // circles.
    try {
        Update update = plan_between({from.fabric, from.tables}, {to.fabric, to.tables});
        after.dark_pairs = update.verdict.dark_pairs;
        return update;
    } catch (const Error& reason) {
        print_warnings({reason.what()});
        return std::nullopt;
    }
}

}  // namespace ibweave
