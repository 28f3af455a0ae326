#include "tools/cli/try_result.h"

namespace ibweave {

Score score_sweep(const RecordedSweep& sweep) {
    Score score{.seconds = sweep.engine_seconds, .qos = !sweep.tables.sl2vl.empty()};
    score.verdict = verify(sweep.fabric, sweep.tables);
    score.metrics = measure(sweep.fabric, sweep.tables, score.verdict);

    // With qos, opensm maps the SLs over all VLs; what counts is how many the engine's own traffic takes.
    const GrantedVerdict granted = score.qos ? verify_granted(sweep.fabric, sweep.tables) : GrantedVerdict{};
    score.vl_count = std::max(granted.vl_count, 1U);
    score.sl_count = std::max(granted.sl_count, 1U);
    const TrafficVerdict& hosts = score.verdict.hosts;
    if (hosts.sound()) {
        score.safety = Safety::AnySl;
        score.management_loop = !score.verdict.management.credit_loop.empty();
    } else if (score.qos && hosts.lost_pairs == 0 && granted.hosts.sound()) {
        score.safety = Safety::GrantedSls;
        score.management_loop = !granted.management.credit_loop.empty();
    } else {
        score.safety = hosts.arrives() ? Safety::Deadlock : Safety::Broken;
    }
    return score;
}

}  // namespace ibweave
