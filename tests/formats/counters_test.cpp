// Port counters, in each form that tools write them.
#include "formats/folders/counter_file.h"
#include "tests/formats/samples.h"
#include "tests/support/port_loads.h"

namespace ibweave {
namespace {

class CounterFiles : public FilesTest {
protected:
    CounterSample read_path(const std::filesystem::path& path) {
        std::optional<CounterSample> read = read_counters(path, sides, warnings);
        if (!read) throw Error("no counters");
        return std::move(*read);
    }
    CounterSample read(const std::string& text) { return read_path(saved("counters", text)); }
    std::string refusal_of(const std::string& text) {
        return refusal([&] { read(text); });
    }

    const Fabric fabric = sample_fabric();
    const Sides sides{fabric};
    const SideId trunk = side_between(sides, "left", "right #2"),
                 host = side_between(sides, "b HCA-1", "right #2");
};

class CounterForm : public CounterFiles, public testing::WithParamInterface<const char*> {
protected:
    const std::string text = sample(std::string("counters/") + GetParam());
};

TEST_P(CounterForm, GivesTheSameReadings) {
    const CounterSample read_now = read(text);
    EXPECT_EQ(read_now.port_count(), 2);
    const ByCounter<Reading>& counters = read_now.ports[trunk].counters;
    EXPECT_EQ(counters[Counter::SymbolErrors].value, 700);
    EXPECT_EQ(counters[Counter::LinkDowns].value, 1);
    EXPECT_EQ(counters[Counter::XmitWait].value, 12'000);
    EXPECT_EQ(counters[Counter::XmitData].value, 5'000'000'000);
    EXPECT_TRUE(counters[Counter::Discards].is_absent());
    EXPECT_EQ(read_now.ports[host].counters[Counter::XmitWait].value, 34);
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_P(CounterForm, IsReadAsUsersSaveIt) {
    const CounterSample clean = read(text);
    std::vector<std::string> variants = resaved(text);
    // Tabs are all that parts this form's columns.
    if (std::string_view(GetParam()) == "perfmgr_mach") {
        variants[2] = replaced(text, "\t", ";");
        variants[3] = replaced(text, "\t", ",");
    }
    variants.push_back(text);
    std::ranges::transform(text, variants.back().begin(), [](char letter) { return std::toupper(letter); });
    for (const std::string& variant : variants) EXPECT_TRUE(read(variant).ports == clean.ports) << variant;
}

TEST_P(CounterForm, IsRefusedForAnotherFabric) {
    const Fabric other = fabric_from(
        "Switch 2 \"S-00000000000000aa\" # \"x\" base port 0 lid 9 lmc 0\n"
        "[1] \"S-00000000000000bb\"[1]\n\n"
        "Switch 2 \"S-00000000000000bb\" # \"y\" base port 0 lid 10 lmc 0\n"
        "[1] \"S-00000000000000aa\"[1]\n");
    EXPECT_THAT(refusal([&] { read_counters(saved("counters", text), Sides(other), warnings); }),
                HasSubstr("give the topology that it was taken from"));
}

INSTANTIATE_TEST_SUITE_P(All, CounterForm,
                         testing::Values("perfquery", "ibqueryerrors", "ibdiagnet2.pm", "ibdiagnet2.db_csv",
                                         "perfmgr", "perfmgr_mach", "prometheus"));

TEST_F(CounterFiles, TellTheirTimes) {
    constexpr double kTenOClock = 1'767'607'200;
    EXPECT_EQ(read(sample("counters/ibdiagnet2.pm")).time, kTenOClock - 3600);
    for (const char* form : {"counters/perfmgr", "counters/perfmgr_mach", "counters/prometheus"})
        EXPECT_EQ(read(sample(form)).ports[trunk].time, kTenOClock) << form;
    EXPECT_FALSE(read(sample("counters/perfquery")).ports[trunk].time);
}

TEST_F(CounterFiles, OfIbdiagnetHaveDeltasAndTicks) {
    saved("ibdiagnet2.pm", replaced(sample("counters/ibdiagnet2.pm"), "2bc", "001"));
    saved("ibdiagnet2.db_csv", sample("counters/ibdiagnet2.db_csv"));
    const CounterSample of_folder = read_path(folder.path());
    EXPECT_EQ(of_folder.ports[trunk].counters[Counter::SymbolErrors].value, 700);
    EXPECT_EQ(of_folder.deltas[trunk].counters[Counter::XmitWait].value, 6000);
    EXPECT_EQ(of_folder.delta_seconds, 5);
    EXPECT_EQ(of_folder.ports[trunk].tick, 7);
}

TEST_F(CounterFiles, OfHostsAreNamedByTheirFiles) {
    const std::string line = "node_infiniband_port_transmit_wait_total{device=\"mlx5_0\",port=\"";
    saved("a.prom", line + "1\"} 5\n");
    saved("b.example.org.txt", line + "2\"} 6\n");
    saved("c.prom", line + "1\"} 7\n");
    const CounterSample of_folder = read_path(folder.path());
    EXPECT_EQ(of_folder.port_count(), 2);
    EXPECT_EQ(of_folder.ports[host].counters[Counter::XmitWait].value, 6);
    EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("c.prom:1"), HasSubstr("lacks this node"))));
}

TEST_F(CounterFiles, KeepTheNarrowCounterWhereTheWideOneIsFiller) {
    for (const char* filler : {"0", "0xffffffffffffffff", "N/A"}) {
        const std::string text = replaced(sample("counters/ibdiagnet2.pm"), "=NA", std::string("=") + filler);
        EXPECT_EQ(read(text).ports[trunk].counters[Counter::XmitWait],
                  (Reading{12'000, Reading::Width::Narrow}));
    }
}

TEST_F(CounterFiles, NameTheLineOfEachFault) {
    const std::string text = sample("counters/perfquery");
    EXPECT_TRUE(read(replaced(text, "700", "7oo")).ports[trunk].counters[Counter::SymbolErrors].is_absent());
    read(text + replaced(text, "700", "800"));
    EXPECT_THAT(warnings,
                ElementsAre(HasSubstr("counters:4: \"7oo\" is no count"), HasSubstr("was given before")));
    EXPECT_THAT(refusal_of("GUID 0x10 port 2: [PortXmitWait == 1"),
                testing::ContainsRegex("counters:1: .*cut short"));
    EXPECT_THAT(refusal_of("# Port counters: port 2\n"), HasSubstr("counters:1: "));
    EXPECT_THAT(refusal_of("infiniband_switch_port_transmit_wait_total{guid=\"0x10"),
                HasSubstr("labels do not end"));
    EXPECT_EQ(refusal_of(sample("ibnetdiscover/capture")), "no counters");
}

TEST_F(CounterFiles, OfACleanRunOfIbqueryerrorsAreASampleToo) {
    EXPECT_EQ(read("\n## Summary: 4 nodes checked, 0 bad nodes found\n").port_count(), 0);
}

TEST_F(CounterFiles, AreReadBackAsTheyWereWritten) {
    CounterSample written = read(sample("counters/ibdiagnet2.db_csv"));
    written.ports[trunk].time = written.ports[host].time = 1'767'607'200.25;
    EXPECT_TRUE(read(counters_text(sides, written)).ports == written.ports);
}

}  // namespace
}  // namespace ibweave
