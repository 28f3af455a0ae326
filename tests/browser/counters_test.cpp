#include "tests/browser/reader.h"
#include "tests/support/port_loads.h"

namespace ibweave::report {
namespace {

using CountersSection = Reader;

TEST_F(CountersSection, MarksTheDrawing) {
    const Routed routed(Sketch::tree(1, 4, 4));
    const Sides sides(routed.fabric);
    PortLoads loads = kHotHostWithVictim;
    loads.faults = {{"L3", "S0"}};
    const auto at = [&](double seconds) { return loads.sample(sides, routed.tables.unicast, seconds); };
    Survey survey = survey_fabric("today", routed.fabric, &routed.tables);
    survey.counters.emplace(sides, counters::activity_between(sides, at(1), at(2)), &routed.tables.unicast);
    browser().open(report_page(survey, "2026-01-01"));
    EXPECT_THAT(text("figure"), AllOf(HasSubstr("root of congestion"), HasSubstr("waits for a root"),
                                      HasSubstr("bad cable")));
    EXPECT_THAT(text("body"), HasSubstr("hot host \"L1-h0\""));
}

}  // namespace
}  // namespace ibweave::report
