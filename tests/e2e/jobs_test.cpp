// Jobs that come and go under a running opensm, and the script that tells it of them.
#include "analysis/metrics/job_bandwidth.h"
#include "generators/generate.h"
#include "tests/e2e/tools.h"
#include "tests/support/workloads.h"

namespace ibweave {
namespace {

using testing::HasSubstr;

class RunningCluster : public testing::Test {
protected:
    double slowest_ring(const RecordedSweep& sweep) const {
        EXPECT_TRUE(is_safe(sweep));
        Warnings warnings;
        const Workload workload{find_jobs(sweep.fabric, jobs, warnings)};
        return measure_service(sweep.fabric, sweep.tables.unicast, workload, JobPattern::Ring).slowest;
    }

    // Runs the example, with `squeue` standing in for Slurm's.
    Outcome update(const std::string& squeue, const char* least_seconds) const {
        std::filesystem::permissions(files.write("squeue", "#!/bin/sh\n" + squeue),
                                     std::filesystem::perms::owner_all);
        return Process({{IBWEAVE_SOURCE_DIR "/examples/slurm/update-jobs.sh", "jobs", least_seconds},
                        {{"PATH", files.path().string() + ":/usr/bin:/bin"}}},
                       files)
            .finish();
    }

    const FabricPlan plan = generate("rails:6,2,4,3");
    const JobList jobs = scattered_job_list(Fabric(plan), 1);
    const ScratchFolder files;
    Trial trial{plan,
                watched("weave", {"event_plugin_options --jobs-file " + (files.path() / "jobs").string()})};
};

TEST_F(RunningCluster, FollowsTheJobsFileAndOutlivesItsFaults) {
    EXPECT_LT(slowest_ring(routed(trial)), 1);
    EXPECT_THAT(trial.sm().sweep_log(), HasSubstr("--jobs-file is not in use yet"));

    files.write("jobs", job_list_text(jobs) + "9 nobody\n");
    const RecordedSweep fitted = rerouted(trial);
    EXPECT_EQ(slowest_ring(fitted), 1);
    EXPECT_THAT(trial.sm().sweep_log(),
                testing::AllOf(testing::ContainsRegex("changed tables in [0-9] stages?, .* 0 dark"),
                               HasSubstr("100% of line rate in rings"),
                               HasSubstr(fmt::format("jobs:{}: ", jobs.jobs.size() + 1))));

    std::filesystem::remove(files.path() / "jobs");
    EXPECT_TRUE(rerouted(trial).tables.unicast == fitted.tables.unicast);
    EXPECT_THAT(trial.sm().sweep_log(), HasSubstr("stands as it was last read"));
    files.write("jobs", "");
    EXPECT_TRUE(rerouted(trial).tables.unicast == fitted.tables.unicast);
}

TEST_F(RunningCluster, GetsTheExamplesListOnlyOnAChangeAndNotTooOften) {
    routed(trial);
    await_log(trial.sm(), "sweep ended\n", 1);
    files.write("queue", job_list_text(jobs));
    ASSERT_EQ(update("cat queue", "600").status, 0);
    await_log(trial.sm(), "100% of line rate in rings", 1);
    const std::string written = files.read("jobs");

    EXPECT_EQ(update("tac queue", "0").status, 0);
    EXPECT_EQ(update("echo 1 a", "600").status, 0);
    EXPECT_EQ(update("echo 1 a; exit 7", "0").status, 7);
    EXPECT_EQ(files.read("jobs"), written);

    std::filesystem::create_hard_link(files.path() / "jobs", files.path() / "being_read");
    EXPECT_EQ(update("echo 1 a", "0").status, 0);
    EXPECT_EQ(files.read("jobs"), "1 a\n");
    EXPECT_EQ(files.read("being_read"), written);
}

}  // namespace
}  // namespace ibweave
