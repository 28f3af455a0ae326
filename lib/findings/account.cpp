#include "findings/account.h"

#include <cmath>

#include "cabling/faults.h"

namespace ibweave {
namespace {

std::optional<Judgement> judge_without_tables(const Fabric& fabric) {
    Verdict verdict;
    verdict.unjoined_host_pairs = unjoined_host_pairs(fabric);
    if (verdict.unjoined_host_pairs == 0 && fabric.hosts().size() > 1) return std::nullopt;
    Judgement judgement = judge(fabric, Tables{}, verdict);
    judgement.unchecked = {"routes, since no tables were given"};
    return judgement;
}

Finding failed_verdict(const Judgement& judgement) {
    return {Topic::Routes, FindingKind::Verdict, 1,
            judgement.headline.substr(0, judgement.headline.size() - 1)};
}

Finding darkness(double pairs) {
    return {Topic::Change, FindingKind::DarkPairs, static_cast<std::size_t>(std::ceil(pairs)),
            counted(pairs, "host pair goes", "host pairs go") + " dark for a moment during the change"};
}

}  // namespace

Account::Account(const Fabric& of_fabric)
    : fabric(&of_fabric),
      inspection(cabling::inspect(of_fabric)),
      judgement(judge_without_tables(of_fabric)) {}

void Account::expect(std::string source, const Fabric& expected) {
    if (!inferred_) inferred_ = inspection;
    inspection = cabling::inspect(*fabric, *inferred_, std::move(source), expected);
}

void Account::check(const Tables& tables, bool strict, unsigned threads) {
    judgement = judge(*fabric, tables, verdict.emplace(verify(*fabric, tables, threads)), strict, threads);
    if (tables.partitions) partitions.emplace(*fabric, tables);
}

void Account::diagnose(Sides sides, counters::Activity activity, const Tables* tables,
                       std::vector<Job> jobs) {
    const bool fix_each_route = tables != nullptr && !tables->has_choices();
    counters.emplace(std::move(sides), std::move(activity), fix_each_route ? &tables->unicast : nullptr,
                     std::move(jobs));
}

void Account::run(const Workload& workload, const Tables& tables) {
    running = RunningJobs(*fabric, inferred(), tables, workload, counters ? &*counters : nullptr);
}

Findings Account::findings() const {
    Findings all;
    const auto add = [&](const Findings& more) { all.insert(all.end(), more.begin(), more.end()); };
    if (judgement && !judgement->passes()) all.push_back(failed_verdict(*judgement));
    if (partitions) add(partitions->findings(*fabric));
    add(cabling::findings_of(*fabric, inspection));
    if (counters) add(counters->findings());
    add(running.findings());
    if (dark_pairs > 0) all.push_back(darkness(dark_pairs.value_or(0)));
    return all;
}

bool Account::passes() const {
    return (!judgement || judgement->passes()) && !(partitions && !partitions->differences.empty()) &&
           !(inspection.expectation && inspection.expectation->lacks_parts());
}

}  // namespace ibweave
