// `ibweave counters`, and the counters in `report`.
#include <fmt/format.h>

#include "formats/folders/counter_file.h"
#include "tests/cli/tool.h"
#include "tests/support/port_loads.h"

namespace ibweave {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class CountersCommand : public Tool {
protected:
    // Folders "first" and "later", as two dumps would leave them.
    void dump(
        const Routed& routed, const PortLoads& loads,
        const std::function<void(CounterSample&)>& spoil = [](CounterSample&) {}) {
        const Sides sides(routed.fabric);
        for (const auto& [name, seconds] : {std::pair("first", 100), std::pair("later", 110)}) {
            save(name, routed);
            CounterSample sample = loads.sample(sides, routed.tables.unicast, seconds);
            spoil(sample);
            folder_.write(std::string(name) + "/port-counters.csv", counters_text(sides, sample));
        }
    }

    const Routed tree{Sketch::tree(1, 4, 4)};
};

TEST_F(CountersCommand, FindsNothingOnAQuietFabric) {
    dump(tree, {{{"L0-h0", "L1-h0"}}});
    EXPECT_THAT(printed(0, {"counters", "first", "later"}),
                testing::StartsWith("OK: no bad cable and no root of congestion."));
    EXPECT_THAT(printed(0, {"counters", "first"}), HasSubstr("One sample gives totals"));
}

TEST_F(CountersCommand, NamesCablesThenRootsThenPorts) {
    PortLoads loads = kHotHostWithVictim;
    loads.faults = {{"S0", "L3"}};
    dump(tree, loads);
    folder_.write("jobs", "loud L0-h0,L1-h0\nmeek L0-h1,L2-h0\n");
    EXPECT_THAT(
        printed(1, {"counters", "first", "later", "--jobs-file", "jobs"}),
        ContainsRegex(
            "^ATTENTION: 1 bad cable and 1 root of congestion.*rates over 10 s.*"
            "Bad cables:\n  \"S0\" \\(0x[0-9a-f]{16}\\) port 4 to \"L3\" \\(0x[0-9a-f]{16}\\) port 5: "
            "11,000 symbol errors \\(1,000 new\\).*hot host \"L1-h0\".*No routing can cure it.*"
            "may cause it: loud. Others held up: meek.*Ports that waited most"));
    const nlohmann::json found = json(1, {"counters", "first", "later"});
    EXPECT_EQ(found["bad_cables"][0]["counters"]["SymbolErrorCounter"]["rise"], 1000);
    EXPECT_EQ(found["roots"][0]["kind"], "hot_host");
    EXPECT_EQ(found["roots"][0]["victims"].size(), 1);
    for (const std::size_t row : found["roots"][0]["tree"]) EXPECT_GT(found["ports"][row]["waiting"], 0.1);
    EXPECT_EQ(found["ports"].size(), 2 * tree.fabric.plan().cables.size());
    EXPECT_EQ(json(1, {"counters", "first/fabric.ibnetdiscover", "first/port-counters.csv",
                       "later/port-counters.csv", "--tables", "later"})["roots"],
              found["roots"]);
}

TEST_F(CountersCommand, HasAtMostEightyLinesInWhichDirtBuriesNothing) {
    const Routed large(Sketch::tree(1, 40, 6));
    PortLoads loads{.faults = {{"L39-h5", "L39", Counter::RcvErrors, 1}}};
    std::string jobs;
    for (unsigned leaf = 0; leaf < 20; ++leaf) {
        for (const char* host : {"h1", "h2"})
            loads.flows.push_back({fmt::format("L{}-{}", leaf, host), fmt::format("L{}-h0", leaf)});
        loads.faults.push_back({fmt::format("L{}", leaf), "S0", Counter::Discards});
        jobs += fmt::format("{0} L{0}-h[0-2]\n", leaf);
    }
    folder_.write("jobs", jobs);
    dump(large, loads, [&](CounterSample& sample) {
        const Sides sides(large.fabric);
        for (unsigned leaf = 0; leaf < 39; ++leaf) {
            const auto at = [&](const char* host) -> PortReadings& {
                return sample
                    .ports[side_between(sides, fmt::format("L{}-{}", leaf, host), fmt::format("L{}", leaf))];
            };
            at("h3").counters[Counter::SymbolErrors] = {UINT16_MAX, Reading::Width::Narrow};
            at("h3").counters[Counter::XmitWait] = {UINT32_MAX, Reading::Width::Narrow};
            at("h4").counters[Counter::RcvErrors].value = UINT64_MAX / 2;
            at("h4").counters[Counter::XmitWait].value = sample.ports[SideId(0)].time == 100 ? 9 : 1;
            at("h5").time.reset();
        }
    });
    for (const std::vector<std::string>& command :
         {std::vector<std::string>{"counters", "first", "later", "--jobs-file", "jobs"},
          {"counters", "later"}}) {
        const std::string summary = printed(1, command);
        EXPECT_LE(std::ranges::count(summary, '\n'), 80) << summary;
        EXPECT_THAT(summary, HasSubstr("110 receive errors"));
        EXPECT_THAT(summary, ContainsRegex("waited most in all[^\n]*\n  \"L0-h1\""));
    }
}

TEST_F(CountersCommand, RefusesBadInput) {
    dump(tree, {});
    save("bare", tree);
    folder_.write("notes", "nothing\n");
    EXPECT_THAT(printed(2, {"counters", "bare"}), HasSubstr("holds no port counters"));
    EXPECT_THAT(printed(2, {"counters", "first", "notes"}), HasSubstr("notes holds no port counters"));
    EXPECT_THAT(printed(2, {"counters", "first", "missing"}), HasSubstr("missing"));
    EXPECT_THAT(printed(2, {"counters", "later", "first"}), HasSubstr("give the earlier sample first"));
    EXPECT_THAT(printed(2, {"counters", "first", "--interval", "5"}), HasSubstr("no effect on one sample"));
}

TEST_F(CountersCommand, KeepsNamesAsTextAlsoInTheReport) {
    const std::string hostile = "<script>x\x1b[2J\"</script>";
    PortLoads loads{{{"L0-h0", hostile}, {"L0-h1", hostile}}, {{hostile, "L0"}}};
    dump(Routed(Sketch::tree(1, 2, 2).adapter(hostile, "L0")), loads);
    EXPECT_THAT(printed(1, {"counters", "first", "later"}),
                testing::AllOf(HasSubstr("hot host \"<script>x"), Not(HasSubstr("\x1b"))));
    EXPECT_EQ(json(1, {"counters", "first", "later"})["roots"].size(), 1);
    printed(0, {"report", "first", "--counters", "later"});
    EXPECT_THAT(folder_.read("report.html"),
                testing::AllOf(HasSubstr("Counters show 1 bad cable and 1 root of congestion"),
                               HasSubstr("hot host &#34;&#60;script&#62;x"), Not(HasSubstr("<script>x"))));
}

}  // namespace
}  // namespace ibweave
