#include <gmock/gmock.h>

#include "base/error.h"
#include "generators/generate.h"
#include "report/summary.h"
#include "tests/support/sketch.h"

namespace ibweave::report {
namespace {

using testing::ElementsAre;
using testing::MatchesRegex;
using testing::StartsWith;

std::vector<std::string> departures(const FabricPlan& expected, const FabricPlan& present) {
    const Fabric fabric(present);
    Survey survey = survey_fabric("", fabric, nullptr);
    survey.expect("plan", Fabric(expected));
    std::vector<std::string> lines;
    for (const Finding& finding : survey.findings()) lines.push_back(finding.title + example_of(finding));
    return lines;
}

TEST(Expectation, ACutCableIsAFactAndNoLongerAnInference) {
    EXPECT_THAT(departures(Sketch::tree(3, 5, 2).plan(), Sketch::tree(3, 5, 2).cut("L3", "S0").plan()),
                ElementsAre(MatchesRegex(R"(1 missing cable: "L3" .* port 3 to "S0" .* port 4)")));
}

TEST(Expectation, NamesAnAbsentHostWithItsPort) {
    EXPECT_THAT(departures(Sketch::tree(2, 3, 2).adapter("io1", "L1").plan(), Sketch::tree(2, 3, 2).plan()),
                ElementsAre(MatchesRegex(R"(1 absent host: "io1" .* belongs in "L1" .* port 5)")));
}

TEST(Expectation, APlanNeedsNeitherRealGuidsNorAdapterNamesNorAggregationNodes) {
    FabricPlan plan = generate("xgft:2,4:1,2");
    for (Node& node : plan.nodes) {
        node.description = node.description.substr(0, node.description.find(' '));
        node.guid = Guid{raw(node.guid) ^ 0x10};
        for (Address& address : node.addresses) address.guid = Guid{raw(address.guid) ^ 0x10};
    }
    FabricPlan present = generate("xgft:2,4:1,2", {}, {.aggregation_nodes = true});
    EXPECT_THAT(departures(plan, present), ElementsAre());
}

TEST(Expectation, ARenamedNodeIsKnownByItsGuid) {
    FabricPlan present = Sketch::tree(2, 3, 2).plan();
    for (Node& node : present.nodes) node.description = "ConnectX Mellanox Technologies";
    EXPECT_THAT(departures(Sketch::tree(2, 3, 2).plan(), present), ElementsAre());
}

TEST(Expectation, TellsSwappedSlowedAndExtraPartsApart) {
    FabricPlan plan = Sketch().hosts("A", 2).hosts("B", 1).cable("A", "B", {4, SignallingRate::Edr}).plan();
    std::swap(plan.cables[0].a.port, plan.cables[1].a.port);
    const FabricPlan present =
        Sketch().hosts("A", 2).hosts("B", 1).cable("A", "B").cable("A", "B").hosts("B", 1).plan();
    EXPECT_THAT(
        departures(plan, present),
        ElementsAre(StartsWith("1 swapped pair of cables"), StartsWith("1 cable is slower than expected"),
                    StartsWith("1 extra cable"), StartsWith("1 extra host")));
}

TEST(Expectation, RefusesAnotherFabric) {
    EXPECT_THROW(departures(generate("ring:3,1"), Sketch::tree(2, 3, 2).plan()), Error);
}

}  // namespace
}  // namespace ibweave::report
