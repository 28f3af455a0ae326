// `trace`, `verify`, `jobs` and `diff` among tenants.
#include <fmt/format.h>

#include "tests/cli/tool.h"
#include "tests/formats/samples.h"

namespace ibweave {
namespace {

using testing::StartsWith;

// Tenant a has the first host of each leaf. Tenant b has the second of each, L0's as the only full member.
class Tenants : public Tool {
protected:
    Tenants() {
        save("t", tree);
        folder_.write("conf", fmt::format("# tenants\nDefault=0x7fff, ipoib : ALL, SELF=full ;\n"
                                          "a=0x8010, defmember=full :\n  mgid=ff12::1,sl=1\n  {}, {},\n  {} "
                                          ";\nb=32:{}=full,{},{}=limited;\n",
                                          guid("L0-h0"), guid("L1-h0"), guid("L2-h0"), guid("L0-h1"),
                                          guid("L1-h1"), guid("L2-h1")));
    }

    std::string guid(const std::string& host) const {
        return guid_text(tree.fabric.endpoints()[endpoint_named(tree.fabric, host)].guid);
    }

    // The ports as OpenSM would have set them, with L0-h0 as its own.
    std::shared_ptr<Partitions> as_configured() const {
        auto ports = std::make_shared<Partitions>(tree.fabric);
        for (const EndpointId id : tree.fabric.hosts()) {
            const std::string& name = tree.fabric.endpoint_node(id).description;
            ports->add(id, name == "L0-h0" ? 0xFFFF : 0x7FFF);
            ports->add(id, name.ends_with("h0") ? 0x8010 : name == "L0-h1" ? 0x8020 : 0x0020);
        }
        return ports;
    }

    Routed tree{Sketch::tree(2, 3, 2)};
};

TEST_F(Tenants, TraceBarsThoseThatShareNoPartition) {
    const auto traced = [&](int status, const char* from, const char* to) {
        return printed(status, {"trace", "t", from, to, "--partitions", "conf"});
    };
    EXPECT_THAT(traced(0, "L1-h0", "L2-h0"), StartsWith("ARRIVES"));
    EXPECT_THAT(traced(0, "L1-h1", "L0-h1"), StartsWith("ARRIVES"));
    EXPECT_THAT(traced(1, "L1-h0", "L2-h1"), StartsWith("BARRED: they share no partition"));
    EXPECT_THAT(traced(1, "L1-h1", "L2-h1"),
                StartsWith("BARRED: both are only limited members of partition 0x0020"));
    folder_.write("t/partitions.conf", folder_.read("conf"));
    EXPECT_EQ(json(1, {"trace", "t", "L1-h0", "L2-h1"})["arrives"], false);
}

TEST_F(Tenants, VerifyShowsWhoCanReachWhomAndWhereThePortsDiffer) {
    const std::shared_ptr<Partitions> ports = as_configured();
    tree.tables.partitions = ports;
    save("t", tree);
    EXPECT_THAT(printed(0, {"verify", "t", "--partitions", "conf"}),
                AllOf(HasSubstr("3 partitions; 16 of 30 host pairs may talk; the ports match conf"),
                      HasSubstr("0x0020 \"b\"\n    1 full: \"L0-h1\"\n    2 limited: \"L1-h1\", \"L2-h1\"")));
    ports->add(endpoint_named(tree.fabric, "L2-h1"), 0x8010);
    save("drifted", tree);
    EXPECT_THAT(printed(1, {"verify", "drifted", "--partitions", "conf"}),
                AllOf(HasSubstr("But 1 port differs from conf."),
                      HasSubstr("is a full member of 0x0010, and should be none")));
    EXPECT_EQ(json(1, {"report", "drifted", "--partitions", "conf"})["findings"],
              json(1, {"verify", "drifted", "--partitions", "conf"})["findings"]);
    EXPECT_THAT(folder_.read("report.html"), HasSubstr("<h3>1 port differs from conf"));
    EXPECT_EQ(json(1, {"diff", "t", "drifted"})["pkey_tables_changed"], 1);
}

TEST_F(Tenants, IbdiagnetsListOfMembersCounts) {
    const auto member = [&](const char* kind, const char* host) {
        return fmt::format("   {} {}/U1/P1 guid=x lid=0x0000 guid={} dev=4123\n", kind, host, guid(host));
    };
    folder_.write("t/run.pkey", "GROUP PKey:0x7fff Hosts:3\n" + member("Full", "L0-h0") +
                                    member("Part", "L1-h0") + member("Part", "L2-h0"));
    EXPECT_EQ(json(0, {"trace", "t", "L0-h0", "L1-h0"})["barred"], false);
    EXPECT_EQ(json(1, {"trace", "t", "L1-h0", "L2-h0"})["barred"], true);
    EXPECT_THAT(run({"verify", "t"}).errors, HasSubstr("no P_Key for 3 hosts"));
    folder_.write("t/run.pkey", "GROUP PKey:0x7fff Hosts:3\n" + member("Part", "L1-h0"));
    EXPECT_THAT(run({"verify", "t"}).errors,
                HasSubstr("truncated; capture it again; the ports' P_Keys are left out"));
}

TEST_F(Tenants, ARouteThatNoPairMayUseIsNoLoss) {
    tree.set_entry("L2", "L1-h1", kNoPort);
    save("t", tree);
    EXPECT_EQ(json(1, {"verify", "t"})["unreachable_host_pairs"], 2);
    EXPECT_EQ(json(0, {"verify", "t", "--partitions", "conf", "--hosts-only"})["unreachable_host_pairs"], 0);
}

TEST_F(Tenants, AJobAcrossThemCannotRun) {
    EXPECT_EQ(json(0, {"jobs", "t", "--hosts", "L[0-2]-h0", "--partitions",
                       "conf"})["jobs"][0]["ring"]["bandwidth"],
              1);
    const nlohmann::json job =
        json(1, {"jobs", "t", "--hosts", "L[0-2]-h1", "--partitions", "conf"})["jobs"][0];
    EXPECT_EQ(job["ring"]["bandwidth"], 0);
    EXPECT_THAT(job["causes"].at(0)["text"].get<std::string>(), HasSubstr("share no partition"));
}

TEST_F(Tenants, AFileThatOpensmWouldRejectIsRefusedWithItsLine) {
    for (const auto& [text, cause] : {std::pair("a=0x10\n: ALL;\n", "conf:1: a partition starts with"),
                                      {"a=0x10 : ALL\nb=0x20 : ALL;\n", "conf:2: "},
                                      {"a=0x10 : ALL=Full;\n", "conf:1: \"Full\" is no kind of member"},
                                      {"a=0x12345 : ALL;\n", "above the limit"},
                                      {"# none\n", "defines no partition"}}) {
        folder_.write("conf", text);
        EXPECT_THAT(printed(2, {"verify", "t", "--partitions", "conf"}), HasSubstr(cause)) << text;
    }
}

}  // namespace
}  // namespace ibweave
