#include "generators/generate.h"
#include "tests/browser/reader.h"

namespace ibweave::report {
namespace {

class Search : public Reader {
protected:
    // The server gpu1 has an adapter on each of the leaves L0, L1 and L2, always on port 5.
    static void open_servers() {
        Sketch sketch = Sketch::tree(2, 3, 2);
        sketch.adapter("gpu10 mlx5_0", "S0");
        for (const char* rail : {"0", "1", "2"})
            sketch.adapter(std::string("gpu1 mlx5_") + rail, std::string("L") + rail);
        FabricPlan plan = modern(sketch.plan());
        plan.nodes.back().guid = Guid{0x0a0b0c03000d0e10};
        plan.nodes.back().addresses.front().guid = Guid{0x0a0b0c03000d0e11};
        plan.nodes.front().guid = plan.nodes.front().addresses.front().guid = Guid{0x00bb000000000001};
        open(Routed(plan));
    }

    static std::vector<std::string> chosen() { return texts(".chosen > :last-child"); }
};

TEST_F(Search, ComparesAGuidAsANumber) {
    open_servers();
    for (const char* spelling :
         {"0xa0b0c03000d0e10", "0x0A0B0C03000D0E10", "a0b0c03000d0e11", "H-0a0b0c03000d0e10",
          "\"H-0a0b0c03000d0e10\"[1]", "(a0b0c03000d0e11)", "0a0b:0c03:000d:0e11", "a0b:c03:d:e11",
          "0a:0b:0c:03:00:0d:0e:10", "fe80::a0b:c03:d:e11", " 0d0e10 "}) {
        find(spelling);
        EXPECT_THAT(text("output"), AllOf(StartsWith("gpu1 mlx5_2 "), HasSubstr("port 5 [1/5/1]")))
            << spelling;
        EXPECT_THAT(chosen(), ElementsAre("L2")) << spelling;
    }
    for (const char* spelling : {"S-00bb000000000001", "0xbb000000000001"}) {
        find(spelling);
        EXPECT_EQ(text("output"), "L0 (0x00bb000000000001): 3 hosts, 2 cables to switches");
    }
    find("0xa0b0c03000d0e12");
    EXPECT_EQ(text("output"), "Nothing matches.");
}

TEST_F(Search, StepsThroughTheAdaptersOfAServer) {
    open_servers();
    find("GPU1");
    EXPECT_THAT(
        texts(".results li"),
        ElementsAre("gpu1 mlx5_0\nhost on L0 port 5 [1/5/1]", "gpu1 mlx5_1\nhost on L1 port 5 [1/5/1]",
                    "gpu1 mlx5_2\nhost on L2 port 5 [1/5/1]", StartsWith("gpu10 mlx5_0\nhost on S0")));
    EXPECT_THAT(chosen(), ElementsAre("L0"));
    press("Enter");
    EXPECT_THAT(chosen(), ElementsAre("L1"));
    press("ArrowDown");
    EXPECT_THAT(text("output"), StartsWith("3 of 4"));
    EXPECT_THAT(text("[aria-selected=true]"), StartsWith("gpu1 mlx5_2"));
    click("one('.results li')");
    press("ArrowUp");
    EXPECT_THAT(chosen(), ElementsAre("S0"));
    press("Escape");
    EXPECT_THAT(chosen(), IsEmpty());
    EXPECT_EQ(value("one('input[type=search]').value + one('.results').hidden"), "true");
}

TEST_F(Search, FindsPortsByNumberAndLabelButNoCaption) {
    open_servers();
    for (const char* query : {"L1 port 3", "l1 3", "L1[3]", "L1 1/3/1", "L1 port 3 [1/3/1]"}) {
        find(query);
        EXPECT_THAT(text("output"), StartsWith("L1 port 3 [1/3/1] to S0 port 2 [1/2/1]: 4xNDR")) << query;
    }
    find("1/5/1");
    EXPECT_EQ(texts(".results li").size(), 3);
    for (const char* caption : {"hosts", "leaves", "switch", "port", "0x"}) {
        find(caption);
        EXPECT_EQ(text("output"), "Nothing matches.") << caption;
    }
}

TEST_F(Search, ReachesTheLastOfTwoThousandHosts) {
    open(Routed(generate("xgft:12,12,14:1,6,6")));
    EXPECT_EQ(value("all('.switch').length"), 168 + 84 + 36);
    EXPECT_GT(value("Math.min(...all('.switch rect').map((at) => at.getBoundingClientRect().width))"), 4);
    find("node");
    press("ArrowUp");
    EXPECT_THAT(text("output"), AllOf(StartsWith("2,016 of 2,016"), HasSubstr("node02015")));
    EXPECT_THAT(chosen(), ElementsAre("leaf-167"));
    EXPECT_EQ(value("isOnScreen(one('[aria-selected=true]')) && all('.switch rect').every(isOnScreen)"),
              true);
}

}  // namespace
}  // namespace ibweave::report
