// The controller inside opensm, fed by its PerfMgr from counters that rise in ibsim.
#include <nlohmann/json.hpp>

#include "formats/topology/ibnetdiscover.h"
#include "tests/e2e/tools.h"
#include "tests/support/port_loads.h"

namespace ibweave {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const std::vector<std::string> kAdministratorsControl{"congestion_control TRUE",
                                                      "cc_max_outstanding_mads 32",
                                                      "cc_sw_cong_setting_control_map 0x15",
                                                      "cc_sw_cong_setting_threshold 0x3",
                                                      "cc_sw_cong_setting_marking_rate 40",
                                                      "cc_cct 0:0,0:1,0:2,0:4"};

class Controlling : public testing::Test {
protected:
    OpensmSettings settings(const std::string& mode, std::vector<std::string> options) const {
        options.insert(options.end(),
                       {"perfmgr TRUE", "perfmgr_sweep_time_s 1", "perfmgr_max_outstanding_queries 64",
                        "event_plugin_options --status-file status.json --metrics-file m.prom "
                        "--control-polls 2 --control " +
                            mode});
        OpensmSettings made = watched(engines, std::move(options));
        made.environment.merge(with_responder({}).environment);
        return made;
    }
    void start(const std::string& mode, const std::vector<std::string>& options = {}) {
        trial = std::make_unique<Trial>(fabric.plan(), settings(mode, options));
        undiverted = routed(*trial).tables.unicast;
    }

    Invocation with_responder(std::vector<std::string> arguments) const {
        return {std::move(arguments),
                {{"LD_PRELOAD", built_file("libcc_responder.so")}, {"CC_SETTINGS", devices.path()}}};
    }
    std::string settings_of_a_switch() const {
        const Invocation query = with_responder(
            {"ibccquery", "SwitchCongestionSetting", std::to_string(raw(lid_named(fabric, "S2")))});
        return trial->sim().run_client(query).output;
    }

    void refuse_congestion_control(SwitchId at) const {
        devices.write(fmt::format("{}-refuses", raw(fabric.endpoints()[fabric.switches()[at].self].lid)), "");
    }

    // Keeps the counters rising at the rates of `loads` until `done`.
    testing::AssertionResult load_until(const PortLoads& loads, const std::function<bool()>& done) {
        const PortLoads::Rates rates = loads.rates(sides, undiverted);
        auto last = std::chrono::steady_clock::now();
        const auto step = [&] {
            const auto now = std::chrono::steady_clock::now();
            raise(rates, std::chrono::duration<double>(now - std::exchange(last, now)).count());
            return done();
        };
        if (wait_until(step, Seconds(60))) return testing::AssertionSuccess();
        return testing::AssertionFailure() << trial->sm().log();
    }
    testing::AssertionResult load_until_logged(const PortLoads& loads, const std::string& text) {
        return load_until(loads, [&] { return count_of(trial->sm().log(), text) > 0; });
    }
    std::string programmed() const { return programmed_lfts(trial->sim(), fabric); }
    std::string file(const std::string& name) const { return trial->sm().folder().read(name); }

    const Fabric fabric = Sketch::tree(4, 4, 4).build();
    const Sides sides{fabric};
    const ScratchFolder devices;
    std::string engines = "weave";
    std::unique_ptr<Trial> trial;
    ForwardingTables undiverted;
    const PortLoads bad_trunk{.faults = {{"L3", "S1"}}};

private:
    void raise(const PortLoads::Rates& rates, double seconds) {
        for (SideId side{0}; side < sides.size(); ++side) {
            for (const CounterInfo& counter : kCounters) {
                if (rates[side][counter.id] == 0) continue;
                const bool is_data = counter.id == Counter::XmitData || counter.id == Counter::RcvData;
                trial->sim().console(fmt::format(
                    "PerformanceSet \"{}\"[{}] PortCounters{}.{}={:.0f}", node_id(sides.node(side)),
                    raw(sides.end(side).port), is_data ? "Extended" : "", counter.name,
                    totals_[side][counter.id] += rates[side][counter.id] * seconds));
            }
        }
    }

    PortLoads::Rates totals_ = PortLoads::Rates(sides.size());
};

TEST_F(Controlling, InItsAdvisingModeOnlySaysWhatItWouldDo) {
    start("advise");
    const std::string before = programmed();
    PortLoads both = kTwoFlowsOnOneCable;
    both.faults = bad_trunk.faults;
    ASSERT_TRUE(load_until(both, [&] {
        const std::string metrics = file("m.prom");
        return count_of(metrics, "advice{remedy=\"reroute\"} 1") +
                   count_of(metrics, "advice{remedy=\"drain\"} 1") ==
               2;
    }));
    EXPECT_THAT(trial->sm().log(),
                ContainsRegex("the controller would move routes off \"L0\"[^\n]*\"S0\"[^\n]*% busy"));
    EXPECT_THAT(trial->sm().log(), ContainsRegex("the controller would drain [^\n]*\"L3\"[^\n]*errors rose"));
    EXPECT_THAT(run_ibweave(trial->sm().folder(), {"status", "status.json"}).output,
                HasSubstr("would drain"));
    expect_valid_metrics(trial->sm().folder());
    EXPECT_EQ(programmed(), before);
}

TEST_F(Controlling, MovesRoutesInStagesAndBackWhenThatDoesNotHelp) {
    start("reroute");
    const std::string before = programmed();
    ASSERT_TRUE(load_until_logged(kTwoFlowsOnOneCable, "changed tables in 1 stage"));
    EXPECT_THAT(trial->sm().log(), HasSubstr("the controller decides to move routes off \"L0\""));
    EXPECT_THAT(trial->sm().log(), ContainsRegex("changed tables in 1 stage, 1 entry.* 0 dark"));
    // The hosts now send nothing, which no jitter of the polls can pass for a gain.
    ASSERT_TRUE(load_until({}, [&] { return count_of(trial->sm().log(), "changed tables in") == 2; }));
    EXPECT_THAT(trial->sm().log(), HasSubstr("takes back the decision to move routes"));
    EXPECT_EQ(programmed(), before);
}

TEST_F(Controlling, DrainsABadCableButNotAHosts) {
    start("drain");
    PortLoads two = bad_trunk;
    two.faults.push_back({"L1", "L1-h0", Counter::RcvErrors, 500});
    ASSERT_TRUE(load_until_logged(two, "changed tables in"));
    EXPECT_THAT(trial->sm().log(), ContainsRegex("does not drain [^\n]*\"L1-h0\"[^\n]*cut a host off"));
    await_log(trial->sm(), "sweep ended\n", 2);
    const RecordedSweep drained = rerouted(*trial);
    EXPECT_TRUE(is_safe(drained));
    const Port port = sides.end(side_between(sides, "L3", "S1")).port;
    for (const EndpointId host : fabric.hosts())
        EXPECT_NE(
            drained.tables.unicast.port(switch_named(drained.fabric, "L3"), fabric.endpoints()[host].lid),
            port);
    EXPECT_EQ(nlohmann::json::parse(file("status.json"))["held"].size(), 1);
    ASSERT_TRUE(load_until({}, [&] { return nlohmann::json::parse(file("status.json"))["held"].empty(); }));
    EXPECT_THAT(trial->sm().log(), HasSubstr("no longer needs to drain"));
}

TEST_F(Controlling, ThrottlesHardAndGoesBackToTheAdministratorsValues) {
    start("throttle", kAdministratorsControl);
    const std::string administrators = settings_of_a_switch();
    EXPECT_THAT(administrators, ContainsRegex("\nThreshold:[.]*0x03\n.*Marking_Rate:[.]*40\n"));
    ASSERT_TRUE(load_until_logged(kHotHostWithVictim, "decides to throttle hard"));
    const PortLoads relieved{
        {{"L0-h0", "L1-h0", 0.3}, {"L2-h1", "L1-h0", 0.3}, {"L3-h1", "L1-h0", 0.3}, {"L0-h1", "L2-h0", 0.7}}};
    const auto after_the_trial = std::chrono::steady_clock::now() + Seconds(5);
    ASSERT_TRUE(load_until(relieved, [&] { return std::chrono::steady_clock::now() > after_the_trial; }));
    EXPECT_THAT(settings_of_a_switch(), ContainsRegex("\nThreshold:[.]*0x0f\n.*Marking_Rate:[.]*0\n"));
    ASSERT_TRUE(load_until({}, [&] { return settings_of_a_switch() == administrators; }));
    EXPECT_THAT(trial->sm().log(), HasSubstr("no longer needs to throttle hard"));
}

TEST_F(Controlling, StopsThrottlingWhenAnotherEngineTakesOver) {
    engines = "dmodk,minhop";
    start("throttle", kAdministratorsControl);
    const std::string administrators = settings_of_a_switch();
    ASSERT_TRUE(load_until(kHotHostWithVictim, [&] { return settings_of_a_switch() != administrators; }));
    // A chain is left, which is no tree.
    for (unsigned leaf = 0; leaf < 4; ++leaf) {
        for (unsigned spine = 0; spine < 4; ++spine) {
            if (spine == leaf || spine == leaf + 1) continue;
            trial->unplug(cable_at(side_between(sides, fmt::format("L{}", leaf), fmt::format("S{}", spine))));
        }
    }
    trial->sm().resweep();
    EXPECT_THAT(trial->sm().sweep_log(), HasSubstr("dmodk refuses"));
    EXPECT_EQ(settings_of_a_switch(), administrators);
    EXPECT_THAT(trial->sm().log(), Not(HasSubstr("takes back")));
}

TEST_F(Controlling, SaysWhatKeepsItFromThrottling) {
    start("throttle");
    ASSERT_TRUE(load_until_logged(kHotHostWithVictim, "does not throttle hard"));
    EXPECT_THAT(trial->sm().log(), HasSubstr("lacks `congestion_control TRUE`"));
}

TEST_F(Controlling, SaysHowManySwitchesTookTheThrottling) {
    refuse_congestion_control(switch_named(fabric, "S1"));
    start("throttle", kAdministratorsControl);
    ASSERT_TRUE(load_until(kHotHostWithVictim, [&] {
        return count_of(file("status.json"), "(7 of 8 switches took the setting)") +
                   count_of(trial->sm().log(), "takes back") >
               0;
    }));
    EXPECT_THAT(trial->sm().log(), HasSubstr("the controller throttles: 7 of 8 switches took the setting"));
    EXPECT_THAT(file("status.json"), HasSubstr("(7 of 8 switches took the setting)"));
}

TEST_F(Controlling, DoesNotBlameThrottlingThatNoSwitchTook) {
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) refuse_congestion_control(at);
    start("throttle", kAdministratorsControl);
    ASSERT_TRUE(load_until(kHotHostWithVictim, [&] {
        return count_of(trial->sm().log(), "does not throttle hard") +
                   count_of(trial->sm().log(), "takes back") >
               0;
    }));
    EXPECT_THAT(trial->sm().log(),
                ContainsRegex("does not throttle hard[^\n]*0 of 8 switches took the setting"));
    EXPECT_THAT(trial->sm().log(), Not(HasSubstr("takes back")));
}

TEST_F(Controlling, OnlyAdvisesWhileAnotherEngineRoutes) {
    engines = "minhop";
    start("drain");
    ASSERT_TRUE(load_until_logged(bad_trunk, "would drain the cable"));
    EXPECT_THAT(trial->sm().log(), Not(HasSubstr("decides to")));
}

TEST_F(Controlling, DoesNothingOnAStandby) {
    start("drain", {"sm_priority 9"});
    OpensmSettings second = settings("drain", {"sm_priority 1"});
    second.host = "L2-h2";
    Opensm standby(trial->sim(), second);
    standby.wait_for_log("Entering STANDBY state");
    ASSERT_TRUE(load_until_logged(bad_trunk, "decides to drain"));
    ASSERT_TRUE(load_until_logged({}, "no longer needs to drain"));
    EXPECT_THAT(standby.log(), Not(HasSubstr("the controller")));
    EXPECT_TRUE(standby.process().running());
}

}  // namespace
}  // namespace ibweave
