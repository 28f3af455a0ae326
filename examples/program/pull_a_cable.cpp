// What pulling one cable of a fat tree costs, while a job runs. Usage: pull_a_cable [FOLDER for the new
// tables]
#include <ibweave/ibweave.h>

#include <iostream>

int main(int argc, char** argv) try {
    const ibweave::Fabric whole = ibweave::Fabric::generate("xgft:4,8:1,4");
    const ibweave::Demand demand{{{"training", {"node00000", "node00009", "node00001", "node00017"}}}};
    const ibweave::Tables before = ibweave::route(whole, {}, demand);
    const ibweave::Tables after = ibweave::reroute(whole.without("leaf-0:5"), before, {}, demand);

    const ibweave::Verdict verdict = ibweave::verify(after);
    const ibweave::UpdatePlan plan = ibweave::plan_update(before, after);
    std::cout << verdict.headline << '\n'
              << "peak load: " << verdict.peak_load << ", bound: " << verdict.load_bound << '\n'
              << "changed entries: " << ibweave::compare(before, after).changed_entries << '\n'
              << "stages: " << plan.stages.size() << ", dark pairs: " << plan.dark_pairs << '\n'
              << "the job's ring: " << ibweave::simulate(after, {}, demand).throughput << " of line rate\n";
    if (argc > 1) after.write(argv[1]);
    return verdict.safe ? 0 : 1;
} catch (const ibweave::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
