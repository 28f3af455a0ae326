// Counters, captures, plans, lists of jobs and tables in the forms in which sites have them.
#include <fmt/format.h>

#include "formats/topology/ibnetdiscover.h"
#include "tests/cli/tool.h"
#include "tests/formats/samples.h"

namespace ibweave {
namespace {

using testing::Not;
using testing::StartsWith;

// Leaves L0 and L1 have the hosts n1 to n4 at ports 1 and 2, the spines S0 and S1 at 3 and 4, and nothing
// at 5.
class SiteFiles : public Tool {
protected:
    SiteFiles() { folder_.write("fabric", ibnetdiscover_text(fabric.plan())); }

    static FabricPlan site(const std::array<const char*, 4>& hosts = {"n1", "n2", "n3", "n4"}) {
        Sketch sketch;
        for (std::size_t i = 0; i < hosts.size(); ++i)
            sketch.adapter(fmt::format("{} mlx5_0", hosts[i]), i < 2 ? "L0" : "L1");
        for (const char* leaf : {"L0", "L1"}) sketch.cable(leaf, "S0").cable(leaf, "S1");
        FabricPlan plan = sketch.cable("L0", "L1").cut("L0", "L1").plan();
        for (Cable& cable : plan.cables) cable.rate = {4, SignallingRate::Fdr};
        return plan;
    }

    // With each {NAME} as that node's port GUID, and each <NAME> as its LID.
    std::string filled(std::string text) const {
        for (const Endpoint& port : fabric.endpoints()) {
            const std::string name = fabric.plan().nodes[port.node].description.substr(0, 2);
            text = replaced(replaced(text, fmt::format("{{{}}}", name), guid_text(port.guid)),
                            fmt::format("<{}>", name), std::to_string(raw(port.lid)));
        }
        return text;
    }

    std::string counters(int status, const std::string& text) const {
        folder_.write("sample", filled(text));
        return printed(status, {"counters", "fabric", "sample"});
    }

    nlohmann::json between(int status, const std::string& earlier, const std::string& later) const {
        folder_.write("earlier", filled(earlier));
        folder_.write("later", filled(later));
        return json(status, {"counters", "fabric", "earlier", "later"});
    }

    void expect_plan_fits(const std::string& plan) const {
        folder_.write("plan", plan);
        folder_.write("swapped", ibnetdiscover_text(site({"n2", "n1", "n3", "n4"})));
        EXPECT_THAT(printed(0, {"cabling", "fabric", "--expected", "plan"}), StartsWith("SAME")) << plan;
        const nlohmann::json found = json(1, {"cabling", "swapped", "--expected", "plan"})["findings"];
        EXPECT_EQ(found.size(), 1) << plan;
        EXPECT_EQ(found.at(0)["title"], "1 swapped pair of cables") << plan;
    }

    // `row` has the leaf, its port, and the host or spine with its port.
    static std::string rows(const std::string& of_hosts, const std::string& of_trunks) {
        std::string text;
        for (unsigned i = 0; i < 4; ++i) {
            text += fmt::format(fmt::runtime(of_hosts), fmt::format("L{}", i / 2), 1 + i % 2,
                                fmt::format("N{}", i + 1), 1);
            text += fmt::format(fmt::runtime(of_trunks), fmt::format("L{}", i / 2), 3 + i % 2,
                                fmt::format("S{}", i % 2), 1 + i / 2);
        }
        return text;
    }

    // The servers of each job.
    std::vector<int> jobs_in(const std::string& text) const {
        folder_.write("jobs", text);
        const nlohmann::json answer = json(0, {"jobs", "fabric", "--jobs-file", "jobs"});
        std::vector<int> servers;
        for (const nlohmann::json& job : answer["jobs"]) servers.push_back(job["servers"]);
        return servers;
    }

    // One switch with three hosts, each with its rate and what ends its line.
    void save_iblinkinfo(const std::array<std::pair<const char*, const char*>, 3>& links) const {
        std::string text = "Switch: 0x0000000000000010 sw:\n", adapters;
        for (unsigned i = 1; const auto& [rate, note] : links) {
            text +=
                fmt::format("  9 {0}[  ] ==( {1} Gbps Active/ LinkUp)==> {0} 1[  ] \"h{0} mlx5_0\" ({2})\n",
                            i, rate, note);
            adapters += fmt::format(
                "CA: h{0} mlx5_0:\n  0x2{0} {0} 1[  ] ==( {1} Gbps Active/ LinkUp)==> 9 {0}[  ] \"sw\" "
                "({2})\n",
                i++, rate, note);
        }
        folder_.write("links", text + adapters);
    }

    const Fabric fabric{site()};
};

TEST_F(SiteFiles, APortThatIsDownKeepsItsErrorsFromEverySource) {
    for (const char* sample :
         {"GUID {L0} port ALL: [SymbolErrorCounter == 900]\nGUID {L0} port 5: [SymbolErrorCounter == 900]\n",
          "# Port counters: Lid <L0> port 5\nSymbolErrorCounter:......900\n",
          "Port=5 Lid=<L0> GUID={L0}\nsymbol_error_counter=0x384\n",
          "START_PM_INFO\nNodeGUID,PortNumber,SymbolErrorCounter\n{L0},5,900\nEND_PM_INFO\n",
          "\"L0\" {L0} active FALSE port 5\n symbol_err_cnt : 900\n",
          "infiniband_switch_port_symbol_error_total{guid=\"{L0}\",port=\"5\"} 900\n"}) {
        EXPECT_THAT(counters(1, sample), AllOf(StartsWith("ATTENTION: 1 port is down after errors;"),
                                               HasSubstr("port 5 is down: 900 symbol errors")))
            << sample;
    }
}

TEST_F(SiteFiles, TheNamesOfOldToolsCountAndAnUnknownOneIsWarnedOf) {
    EXPECT_THAT(
        counters(1,
                 "# Port counters: Lid <L0> port 3\nSymbolErrors:....70\nLinkRecovers:....2\nXmtPkts:....5\n"
                 "# Port counters: Lid <L1> port 4\nLinkIntegrityErrors:....12\nOddErrors:....3\n"),
        AllOf(HasSubstr("2 bad cables"), HasSubstr("70 symbol errors, 2 retrainings"),
              HasSubstr("12 integrity errors")));
    EXPECT_THAT(run({"counters", "fabric", "sample"}).errors,
                AllOf(HasSubstr("sample:7: no counter is known as \"OddErrors\""), Not(HasSubstr("Pkts"))));
    EXPECT_THAT(
        counters(1,
                 "GUID {L0} port 3: [RcvErrors == 40] [XmtDiscards == 50]\nGUID {S1} port 2: "
                 "[RcvSwRelayErrors == 60]\n"),
        AllOf(HasSubstr("1 bad cable; 2 ports have errors of another origin"), HasSubstr("60 relay errors")));
}

TEST_F(SiteFiles, ExportersOfEachKindNameTheSameCables) {
    EXPECT_THAT(
        counters(1,
                 "infiniband_symbolerrorcounter_total{local_guid=\"{L0}\",local_port=\"3\",remote_port=\"1\"}"
                 " 70.0\n"
                 "infiniband_portrcverrors_total{local_guid=\"{n3}\",local_port=\"1\"} 4e+01\n"),
        AllOf(HasSubstr("2 bad cables"), HasSubstr("70 symbol errors"), HasSubstr("40 receive errors")));
    const auto telemetry = [&](int errors, int milliseconds) {
        return fmt::format(
            "SymbolErrorCounterExtended{{node_guid=\"{0:x}\", port_guid=\"{0:x}\", port_num=\"3\"}} {1} "
            "{2}\n",
            raw(fabric.switches()[switch_named(fabric, "L0")].guid), errors, milliseconds);
    };
    const nlohmann::json found = between(1, telemetry(5, 1000), telemetry(105, 31000));
    EXPECT_EQ(found["interval_seconds"], 30);
    EXPECT_EQ(found["bad_cables"].at(0)["new_errors"], 100);
}

TEST_F(SiteFiles, LinkFailuresCountOnlyBetweenTwoSamples) {
    const std::string rebooted = "GUID {L0} port 1: [LinkDownedCounter == 30]\n";
    EXPECT_THAT(counters(0, rebooted), AllOf(StartsWith("OK: no bad cable;"), HasSubstr("as at reboots")));
    EXPECT_EQ(between(0, rebooted, "GUID {L0} port 1: [LinkDownedCounter == 31]\n")["link_failures"].size(),
              1);
    EXPECT_EQ(between(1, rebooted, "GUID {L0} port 1: [LinkDownedCounter == 35]\n")["bad_cables"].size(), 1);
    EXPECT_EQ(
        between(1, rebooted, rebooted + "GUID {L1} port 3: [LinkDownedCounter == 5]\n")["bad_cables"].size(),
        1)
        << "it listed no zero";
}

TEST_F(SiteFiles, OverrunsAndRefusedPacketsAreNamed) {
    EXPECT_THAT(counters(0,
                         "GUID {L0} port 2: [PortRcvConstraintErrors == 200]\nGUID {L0} port 3: "
                         "[ExcessiveBufferOverrunErrors == 12]\n"),
                AllOf(HasSubstr("200 refused incoming packets"), HasSubstr("12 buffer overruns"),
                      Not(HasSubstr("no counters were given"))));
}

TEST_F(SiteFiles, NothingIsCalledSoundThatWasNotLookedAt) {
    EXPECT_THAT(counters(1, "# Port counters: Lid <L0> port 255\nSymbolErrorCounter:....800\n"),
                HasSubstr(filled("has 800 symbol errors on some port. `ibqueryerrors -G {L0}` tells which")));
    EXPECT_THAT(counters(1, "GUID {n1} port 1: [PortXmitData == 99 (396B)]\n## Summary: 8 nodes checked\n"),
                StartsWith("INCOMPLETE: no error counters were given"));
    EXPECT_THAT(counters(0, "# Port counters: Lid <n1> port 1\nSymbolErrorCounter:....0\n"),
                StartsWith("OK: no bad cable among the 1 of 8 that have counters"));
}

TEST_F(SiteFiles, IbdiagnetsTimeAndPauseMayBeInRunInfo) {
    const auto database = [](const char* time, const char* section) {
        return fmt::format(
            "START_RUN_INFO\nDate,Args\n\"2026-03-04 {0} UTC +0000\",\"-r --pm_pause_time "
            "20\"\nEND_RUN_INFO\n"
            "START_{1}\nNodeGUID,PortNumber,SymbolErrorCounter\n{{L0}},3,0\nEND_{1}\n",
            time, section);
    };
    EXPECT_EQ(
        between(0, database("09:00:00", "PM_INFO"), database("09:05:00", "PM_INFO"))["interval_seconds"],
        300);
    EXPECT_THAT(counters(0, database("09:00:00", "PM_DELTA")), HasSubstr("rates over 20 s"));
}

TEST_F(SiteFiles, ALargeRiseOfPerfMgrsWaitIsALowerBound) {
    const auto dump = [](std::uint64_t ticks, const char* time) {
        return fmt::format(
            "\"L0\" {{L0}} active TRUE port 3\n symbol_err_cnt : 0\n xmit_wait : {}\n Last Data Update : Tue "
            "Mar  4 {} 2025\n",
            ticks, time);
    };
    const nlohmann::json port =
        between(0, dump(7, "09:00:00"), dump(7 + 0xFFFFFFFFULL, "10:00:00"))["ports"].at(0);
    EXPECT_EQ(port["counters"]["PortXmitWait"]["doubt"], "stuck");
    EXPECT_TRUE(port["waiting"].is_null());
}

TEST_F(SiteFiles, IblinkinfoTellsWhatALinkCouldBe) {
    const auto slow = [&](int status) { return printed(status, {"cabling", "links"}); };
    constexpr std::pair kSlower("4X 10.0", " Could be 14.0625 Gbps"),
        kBoth("1X 10.0", "Could be 4X  Could be 14.0625 Gbps");
    constexpr std::pair kSound("4X 14.0625", " "), kOld("4X 10.0", " "),
        kSimulated("4X 2.5", "Could be 12X ");
    save_iblinkinfo({kSlower, kSlower, kBoth});
    EXPECT_THAT(slow(1), AllOf(HasSubstr("3 slow cables"), HasSubstr("4xQDR, not 4xFDR"),
                               HasSubstr("1xQDR, not 4xFDR")));
    save_iblinkinfo({kSound, kSound, kOld});
    EXPECT_THAT(slow(0), testing::ContainsRegex("at the best that the ports can do, first [^\n]*h3 mlx5_0"));
    save_iblinkinfo({kSimulated, kSimulated, kSimulated});
    EXPECT_THAT(slow(0), StartsWith("FINE"));
    EXPECT_THAT(run({"route", "links", "--qos"}).errors, HasSubstr("8 are assumed"));
    EXPECT_EQ(run({"route", "links", "--qos", "--vls", "4"}).errors, "");
}

TEST_F(SiteFiles, OneSwitchOfIblinkinfoIsRefusedByName) {
    folder_.write(
        "links",
        "Switch: 0x10 MF0;a:X/U1:\n 1 1[  ] ==( 4X 10.0 Gbps Active/ LinkUp)==> 5 1[  ] \"h mlx5_0\" ( )\n"
        " 1 2[  ] ==( 4X 10.0 Gbps Active/ LinkUp)==> 2 1[  ] \"MF0;b:X/U1\" ( )\n");
    EXPECT_THAT(printed(2, {"cabling", "links"}),
                AllOf(HasSubstr("iblinkinfo -S"), Not(HasSubstr("--switches-only"))));
}

TEST_F(SiteFiles, TheSpecialPortOfASwitchMarksItsFarEnd) {
    folder_.write(
        "db",
        "START_NODES\nNodeDesc,NumPorts,NodeType,NodeGUID\n\"sw\",2,2,0x10\n\"h1 "
        "mlx5_0\",1,1,0x20\n\"sharp\",1,1,0x30\nEND_NODES\n"
        "START_PORTS\nNodeGuid,PortNum\n0x10,0\nEND_PORTS\n"
        "START_EXTENDED_PORT_INFO\nNodeGuid,PortNum,IsSpecialPort,SpecialPortType\n0x10,2,1,1\nEND_EXTENDED_"
        "PORT_INFO\n"
        "START_LINKS\nNodeGuid1,PortNum1,NodeGuid2,PortNum2\n0x10,1,0x20,1\n0x10,2,0x30,1\nEND_LINKS\n");
    EXPECT_THAT(printed(0, {"report", "db", "--slurm", "-"}), HasSubstr("SwitchName=sw Nodes=h1\n"));
}

TEST_F(SiteFiles, PlansOfEachFormFit) {
    expect_plan_fits("#StartDevice,StartPort,EndDevice,EndPort,LinkType\nL0,Mgmt,KVM,1,Console\n" +
                     rows("{2},{2} mlx5_0,{0},Port {1}, Data\n",
                          "{0},Port {1},{2},Port {3},Data\n{2},Port {3},{0},Port {1},Data\n"));
    expect_plan_fits(
        ",Unit,#Fields:StartDevice,StartPort,StartDeviceLocation,EndDevice,EndPort,Unit,,\n" +
        rows(",U1,{2},IB Port 1,A,{0},Port {1},U2,,\n", ",U1,{0},Port {1},A,{2},Port {3},U2,,\n"));
    expect_plan_fits("From,From port,To,To port\n" +
                     rows("{0},Port {1},{2},Port {3}\n", "{0},P{1},{2},port{3}\n"));
    expect_plan_fits("# planned\n" + rows("MSX6036 {0}\n  P{1} -> MT4099 {2} P1\n",
                                          "MSX6036 {0} CFG: x=y\n  P{1} -> MSX6036 {2} P{3} # up\n"));
    expect_plan_fits(rows("MSX6036 {0}\n  P{1} -4x-14G-> HCA_1 {2} mlx5_0/P1\n",
                          "MSX6036 {0}\n  P{1} -4x-14G-> MSX6036 {2} P{3}\n"));
    expect_plan_fits(rows("MSX6036 {0}\n  U1/P{1} -> HCA_1 {2} U1/P1\n",
                          "MSX6036 {0}\n  U1/P{1} -> MSX6036 {2} U1/P{3}\n"));
    folder_.write("plan", rows("", "X {0}\n  P{1} -4x-25G-> X {2} P{3}\n"));
    EXPECT_THAT(printed(1, {"cabling", "fabric", "--expected", "plan"}),
                HasSubstr("4 cables are slower than expected"));
    folder_.write("plan", "MSX6518 big\n  L1/P3 -> MSX6036 L0 P3\n");
    EXPECT_THAT(printed(2, {"cabling", "fabric", "--expected", "plan"}),
                HasSubstr("plan:2: \"L1/P3\" of \"big\" is not read"));
}

TEST_F(SiteFiles, APlanMayComeInParts) {
    folder_.write("hosts", "From,From port,To,To port\n" + rows("{0},{1},{2},{3}\n", ""));
    folder_.write("trunks", "From,From port,To,To port\n" + rows("", "{0},{1},{2},{3}\n"));
    EXPECT_THAT(printed(0, {"cabling", "fabric", "--expected", "trunks"}),
                HasSubstr("The plan has no hosts"));
    EXPECT_THAT(printed(0, {"cabling", "fabric", "--expected", "hosts"}),
                HasSubstr("no cables between switches"));
    EXPECT_THAT(printed(0, {"cabling", "fabric", "--expected", "hosts", "--expected", "trunks"}),
                Not(HasSubstr("not compared")));
    folder_.write("other", "From,From port,To,To port\nL0,1,S0,7\n");
    EXPECT_THAT(printed(2, {"cabling", "fabric", "--expected", "hosts", "--expected", "other"}),
                HasSubstr("has another cable at hosts"));
    EXPECT_THAT(printed(2, {"report", "fabric", "--expected", "hosts", "--expected", "fabric"}),
                HasSubstr("is a capture"));
}

TEST_F(SiteFiles, APlanKnowsADirectorAsOneDeviceAndAServerByItsAdaptersNumbers) {
    const std::string one = "MF0;hub:CS/L03/U1", two = "MF0;hub:CS/L03/U2", spine = "MF0;hub:CS/S01/U1";
    Sketch sketch;
    sketch.adapter("g ibp3s0", one).adapter("g ibp20s0", two).cable(one, spine).cable(two, spine);
    folder_.write("fabric", ibnetdiscover_text(sketch.plan()));
    folder_.write("plan",
                  "StartDevice,StartPort,EndDevice,EndPort\nG,IB Port 1,HUB,Blade 3_Port 1/1\nG,IB Port "
                  "2,HUB,Blade 3_Port 2/1\n");
    EXPECT_THAT(printed(0, {"cabling", "fabric", "--expected", "plan"}),
                HasSubstr("no links inside a chassis"));
}

TEST_F(SiteFiles, UplinksThatAreDoubledByDesignAreNoSwap) {
    Sketch sketch = Sketch::tree(4, 4, 2);
    for (const auto& [leaf, a, b] : {std::tuple("L4", "S0", "S1"), std::tuple("L5", "S2", "S3")})
        sketch.hosts(leaf, 2).cable(leaf, a).cable(leaf, a).cable(leaf, b).cable(leaf, b);
    folder_.write("fabric", ibnetdiscover_text(sketch.plan()));
    EXPECT_THAT(printed(0, {"cabling", "fabric"}), HasSubstr("2 switches are cabled otherwise"));
}

TEST_F(SiteFiles, SchedulersListTheSameTwoJobs) {
    for (const char* text :
         {"JobID State NodeList\n----- ----- --------\n71 RUNNING n[1,3]\n71.batch RUNNING n1\n71.0 RUNNING "
          "n[1,3]\n72 RUNNING n[2,4]\n60 COMPLETED n1\n73 PENDING None assigned\n",
          "JOBID USER STAT QUEUE FROM_HOST EXEC_HOST JOB_NAME SUBMIT_TIME\n71 u RUN q in 4*n1 a May  1 "
          "10:00\n   4*n3\n72 u RUN q in n2 b May  1 10:00\n   n4\n73 u PEND q in c May  1 10:00\n",
          "JOBID USER STAT QUEUE FROM_HOST EXEC_HOST JOB_NAME SUBMIT_TIME\n71 u RUN q in 4*n1:4*n3 a May 1 "
          "10:00\n72 u RUN q in n2:n2:n4 b May 1 10:00\n",
          "JobID    Partition   State NodeList Comment\n71             gpu RUNNING   n[1,3]\n71.0            "
          "   RUNNING   n[1,3]\n72                 RUNNING   n[2,4]      hi\n",
          "NodeList,User,JobID\nn[1,3],u,71\n\"n2,n4\",u,72\n", "NodeList;Job ID\nn[1,3];71\nn2,n4;72\n;73\n",
          "User\tNodeList\tState\tJobID\n\tn[1,3]\tR\t71\nu\tn[2,4]\tR\t72\nu\t\tPD\t73\n"})
        EXPECT_THAT(jobs_in(text), ElementsAre(2, 2)) << text;
    for (const char* host_file : {"n1 slots=8\nn2 slots=8 max_slots=9 # big\nn3 slots=8\n",
                                  "n1\nn1\nn2\nn3\nn1\n", "n1:4\nn2:4\nn3:4\n"})
        EXPECT_THAT(jobs_in(host_file), ElementsAre(3)) << host_file;
}

TEST_F(SiteFiles, ATableWithoutItsHostsIsNotTakenForAnIdleCluster) {
    for (const auto& [text, cause] :
         {std::pair("JobID,User,State\n71,u,RUNNING\n", "jobs:1: the table has no column NodeList"),
          {"JobID,State,NodeList\n71,RUNNING,\n", "jobs:2: the job's NodeList is empty"},
          {"JobID NodeList State\n71 RUNNING\n", "jobs:2: the job's NodeList is empty"},
          {"JobID,NodeList\n71,\n72,\n", "jobs:2: the job's NodeList is empty"},
          {"JobID NodeList\n71 n1,n2,n+\n", "--parsable2"}}) {
        folder_.write("jobs", text);
        EXPECT_THAT(printed(2, {"jobs", "fabric", "--jobs-file", "jobs"}), HasSubstr(cause)) << text;
    }
}

TEST_F(SiteFiles, TrafficGoesByItsHeadings) {
    for (const char* text : {"Weight,Note,To,From\n0.25,x,n3,n1\n", "note\tdst\tshare\tsrc\n\tn3\t25%\tn1\n",
                             "share;from;to\n0,25;n1;n3\n"}) {
        folder_.write("flows", text);
        printed(0, {"route", "fabric", "-o", "tables"});
        const nlohmann::json flow =
            json(0, {"simulate", "tables", "--flows", "flows", "--duration", "400"})["runs"][0];
        EXPECT_EQ(flow["flows"].at(0)["source"]["name"], "n1 mlx5_0") << text;
        EXPECT_NEAR(flow["all"]["throughput"], 0.25, 0.03) << text;
    }
}

TEST_F(SiteFiles, TablesOfAScriptNeedNoLastLine) {
    const Routed routed(fabric.plan());
    std::string text;
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
        text += fmt::format("Unicast lids [0x0-0xff] of switch guid {} (x)\n",
                            guid_text(fabric.switches()[at].guid));
        for (unsigned lid = 1; lid <= raw(fabric.top_lid()); ++lid)
            text += fmt::format("0x{:04x} {:03}\n", lid,
                                raw(routed.tables.unicast.port(at, static_cast<Lid>(lid))));
    }
    folder_.write("lfts", text);
    EXPECT_THAT(printed(0, {"verify", "fabric", "lfts"}), StartsWith("SAFE"));
    folder_.write("lfts", text.substr(0, text.rfind("0x0003")));
    EXPECT_THAT(printed(1, {"verify", "fabric", "lfts"}), HasSubstr("LOST"));
}

TEST_F(SiteFiles, AGateMayLookAtHostTrafficAlone) {
    Routed routed(fabric.plan());
    routed.set_entry("S0", "S1", kNoPort);
    save("tables", routed);
    EXPECT_THAT(printed(1, {"verify", "tables"}), StartsWith("SAFE FOR HOSTS"));
    EXPECT_EQ(json(0, {"verify", "tables", "--hosts-only"})["passes"], true);
    routed.set_entry("L0", "n3 mlx5_0", kNoPort);
    save("tables", routed);
    EXPECT_EQ(json(1, {"verify", "tables", "--hosts-only"})["passes"], false);
}

}  // namespace
}  // namespace ibweave
