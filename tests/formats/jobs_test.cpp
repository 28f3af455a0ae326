#include <sys/stat.h>

#include "formats/lists/hostlist.h"
#include "formats/lists/servers.h"
#include "tests/formats/samples.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

TEST(Hostlist, ExpandsAsSlurmDoes) {
    EXPECT_THAT(expand_hostlist("a1,n[08-10,12]"), ElementsAre("a1", "n08", "n09", "n10", "n12"));
    EXPECT_THAT(expand_hostlist("n[9-10]-ib"), ElementsAre("n9-ib", "n10-ib"));
    EXPECT_THAT(expand_hostlist("r[1-2]n[3,1]"), ElementsAre("r1n3", "r1n1", "r2n3", "r2n1"));
    EXPECT_THAT(expand_hostlist(" b  a,,"), ElementsAre("b", "a"));
    EXPECT_EQ(expand_hostlist("n[1-65536]").size(), kMaxListedHosts);
}

TEST(Hostlist, RefusesWhatIsBrokenOrPastALimit) {
    const std::pair<std::string, const char*> cases[]{{"n[0-99999999999]", "limit of 65,536 names"},
                                                      {"n[0-18446744073709551615]", "limit of 65,536 names"},
                                                      {"a[1-999]b[1-999]c[1-999]", "limit of 65,536 names"},
                                                      {"n[1-65536],x", "limit of 65,536 names"},
                                                      {"n[3-1]", "rising numbers"},
                                                      {"n[]", "bad range"},
                                                      {"n[1;2]", "by commas"},
                                                      {"n[1-4", "cut short"},
                                                      {"n1]", "partner"},
                                                      {std::string(256, 'n'), "255 bytes"}};
    for (const auto& each : cases)
        EXPECT_THAT(refusal([&] { expand_hostlist(each.first); }), HasSubstr(each.second)) << each.first;
}

class JobsFile : public FilesTest {
protected:
    JobList read(const std::string& text) const { return read_job_list(folder.write("jobs", text), false); }

    // "101: a b"
    std::vector<std::string> jobs_in(const std::string& text) const {
        std::vector<std::string> jobs;
        for (const JobLine& job : read(text).jobs)
            jobs.push_back(fmt::format("{}: {}", job.name, fmt::join(job.servers, " ")));
        return jobs;
    }

    // For each rail of the first job, its adapters.
    std::vector<std::string> rails_of(const Fabric& fabric, const std::string& text) {
        std::vector<std::string> rails;
        for (const Rail& rail : find_jobs(fabric, read(text), warnings).at(0).rails()) {
            rails.emplace_back();
            for (const EndpointId id : rail) rails.back() += fabric.endpoint_node(id).description + ';';
        }
        return rails;
    }
};

TEST_F(JobsFile, IsTheSameHoweverItWasPrintedOrSaved) {
    const std::string rows =
        "  7  gpu  my run  user1  R  1:02:03  3  n[1-2],x\n  9  gpu  later  user2 PD  0:00  4  (Resources)\n"
        "  8_1  cpu  b  user2  R  2-00:00:01  1  y\n  6  cpu  old  user2 CG  0:10  1  z\n";
    const std::string header = "JOBID PARTITION NAME USER ST TIME NODES NODELIST(REASON)\n";
    const std::string titled = "Jobs of today\n" + header + rows;
    for (const std::string& text : std::vector<std::string>{
             "7 n[1-2],x\n8_1 y\n", "\uFEFF7 n[1-2],x\r\n\r\n8_1 y", "7\tn[1-2],x\n8_1\ty\n9\t\n",
             "# running\n7 n[1,2] x # note\n8_1 y\n", "7 n1\n8_1 y\n7 n2,x\n",
             "JobID,NodeList\n7,\"n[1-2],x\"\n8_1,y\n,\n", "7;n[1-2],x\n8_1;y\n",
             "JobID|State|NodeList\n7|RUNNING|n[1-2],x\n5|COMPLETED|q\n8_1|RUNNING|y\n",
             "[user1@login ~]$ squeue -h -t running -o '%i %N'\n7 n[1-2],x\n8_1 y\n", rows, header + rows,
             titled})
        EXPECT_THAT(jobs_in(text), ElementsAre("7: n1 n2 x", "8_1: y")) << text;
    EXPECT_THAT(jobs_in(""), IsEmpty());
    EXPECT_THAT(jobs_in(header), IsEmpty());
}

TEST_F(JobsFile, NamesTheLineOfARefusal) {
    EXPECT_THAT(refusal([&] { read("n[1,3-4]\n"); }), HasSubstr("jobs:1: this hostlist has no job"));
    EXPECT_THAT(refusal([&] { read("1 a\n\n2 n[0-99999999999]\n"); }),
                AllOf(HasSubstr("jobs:3: "), HasSubstr("limit")));
    EXPECT_THAT(refusal([&] { read(replaced("xxxxx", "x", "1 n[1-65536]\n")); }),
                AllOf(HasSubstr("jobs:5: "), HasSubstr("262,144 servers")));
}

TEST_F(JobsFile, NeverWaitsForAPipe) {
    const auto pipe = folder.path() / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    EXPECT_THAT(refusal([&] { read_job_list(pipe, false); }), HasSubstr("not a regular file"));
}

TEST_F(JobsFile, PutsAdaptersOnRailsByTheirDevices) {
    Sketch sketch;
    for (const char* adapter :
         {"a mlx5_10", "a mlx5_2", "B.site mlx5_2", "B.site mlx5_10", "c mlx5_10", "ab mlx5_2"})
        sketch.adapter(adapter, "L");
    EXPECT_THAT(rails_of(sketch.build(), "1 c,A.site,b,a\n"),
                ElementsAre("a mlx5_2;B.site mlx5_2;", "c mlx5_10;a mlx5_10;B.site mlx5_10;"));
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(JobsFile, KnowsAServerByEitherOfItsNames) {
    FabricPlan plan = Sketch().adapter("mapped", "L").adapter("b HCA-1", "L").plan();
    for (Node& node : plan.nodes) {
        if (node.description == "mapped") node.own_description = "a HCA-1";
    }
    for (const char* text : {"1 mapped,b", "1 a,b"})
        EXPECT_THAT(rails_of(Fabric(plan), text), ElementsAre("mapped;b HCA-1;"));
}

TEST_F(JobsFile, WarnsOfUnknownServersAndUsesTheRest) {
    const Fabric fabric = Sketch().adapter("a HCA-1", "L").adapter("b HCA-1", "L").build();
    EXPECT_THAT(rails_of(fabric, "1 gone\n2 a,lost[1-3],b\n"), ElementsAre("a HCA-1;b HCA-1;"));
    EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("jobs:1: "), HasSubstr("\"gone\"")),
                                      AllOf(HasSubstr("jobs:2: "), HasSubstr("2 more"))));
}

}  // namespace
}  // namespace ibweave
