#include "tools/cli/try/try_result.h"

#include "tools/cli/common/verdict_output.h"

namespace ibweave {

Score score_sweep(const RecordedSweep& sweep, const PortPartitions& partitions) {
    Score score{sweep.engine_seconds,
                assess(sweep.fabric, sweep.tables, verify(sweep.fabric, sweep.tables), partitions)};
    score.judgement = judge(sweep.fabric, sweep.tables, score.assessment.verdict);
    score.json = verdict_json(sweep.fabric, score.assessment, score.judgement);
    return score;
}

}  // namespace ibweave
