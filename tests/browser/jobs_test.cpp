#include "tests/browser/reader.h"

namespace ibweave::report {
namespace {

using JobsSection = Reader;

TEST_F(JobsSection, ShowsOneJobsHostsAndCables) {
    const Routed routed(Sketch::tree(1, 3, 2));
    Job job{"<i>7", {}};
    for (const char* host : {"L0-h0", "L0-h1", "L2-h0"})
        job.servers.push_back({host, {endpoint_named(routed.fabric, host)}});
    Survey survey = survey_fabric("today", routed.fabric, &routed.tables);
    survey.run({{job}}, routed.tables);
    browser().open(report_page(survey, "2026-01-01"));
    click("one('a[href$=\"ring-0\"]')");
    EXPECT_THAT(text("output"),
                HasSubstr("Job <i>7: 3 hosts on 2 switches; its rings use 2 cables between switches"));
    EXPECT_THAT(texts(".chosen > :last-child"), ElementsAre("L0", "L2"));
}

}  // namespace
}  // namespace ibweave::report
