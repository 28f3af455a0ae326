#include <gmock/gmock.h>

#include "base/error.h"
#include "sim/control/ib_settings.h"
#include "sim/hosts/streams.h"
#include "tests/sim/congestion_tree.h"

namespace ibweave::sim {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

double hot_link_use(const SimResult& result) {
    return result.hot.throughput * result.hot.senders;
}

SimResult run_with(Rig rig, std::vector<ConfSetting> settings) {
    rig.options.cc_settings = std::move(settings);
    return rig.run();
}

TEST(DefaultSettings, FreeTheVictimAndKeepTheHotLinkBusy) {
    for (const char* control : {"ib", "3sc"}) {
        for (const SignallingRate speed : {SignallingRate::Sdr, SignallingRate::Edr, SignallingRate::Ndr}) {
            for (CongestionTree tree : {CongestionTree{},
                                        {.far = 2, .near = 0},
                                        {.far = 1, .near = 6},
                                        {.far = 8, .near = 8},
                                        {.far = 4, .near = 1, .hops = 3},
                                        {.far = 5, .near = 3, .hops = 2, .trunk_width = 12}}) {
                SCOPED_TRACE(
                    fmt::format("{}: {} far, {} near, speed {}", control, tree.far, tree.near, raw(speed)));
                tree.speed = speed;
                const SimResult result = tree.rig(control).run();
                EXPECT_GT(result.victims.throughput, 0.9);
                EXPECT_GT(hot_link_use(result), 0.85);
                EXPECT_GT(result.hot.fairness, 0.85);
            }
        }
    }
}

TEST(Signals, TakeTheTimeOfTheirRoute) {
    Rig rig = CongestionTree{.far = 2, .near = 0, .hops = 3, .trunk_width = 12}.rig("ib");
    rig.options.cable_delay_ns = 5000;
    // The mark crosses one cable, and the BECN four or five.
    EXPECT_THAT(rig.run().reaction_us,
                testing::Optional(testing::AllOf(testing::Gt(5 * 5), testing::Lt(6 * 5 + 12))));
    rig.options.congestion_control = "3sc";
    EXPECT_THAT(run_with(rig, {{"isolation", "off"}}).reaction_us,
                testing::Optional(testing::AllOf(testing::Gt(3 * 5), testing::Lt(4 * 5 + 4))));
}

TEST(IbControl, MarksOnlyAsItsSettingsSay) {
    const Rig rig = CongestionTree{}.rig("ib");
    EXPECT_THAT(run_with(rig, {{"cc_sw_cong_setting_threshold", "0"}}).control_messages, testing::IsEmpty());
    EXPECT_THAT(run_with(rig, {{"cc_sw_cong_setting_packet_size", "65"}}).control_messages,
                testing::IsEmpty());
    // With an empty table nothing slows down, so the hot port stays congested, and the trunk's stays a
    // victim.
    const auto becns = [&](const char* key, const char* value) {
        const SimResult result = run_with(rig, {{"cc_cct", "(null)"}, {key, value}});
        return static_cast<double>(result.control_messages.at("becn")) / result.packets.delivered;
    };
    EXPECT_NEAR(becns("cc_sw_cong_setting_marking_rate", "0"), 6.0 / 7, 0.01);
    EXPECT_NEAR(becns("cc_sw_cong_setting_marking_rate", "3"), 6.0 / 7 / 4, 0.02);
    EXPECT_NEAR(becns("cc_sw_cong_setting_victim_mask", "0x2"), 1, 0.01);
}

TEST(IbControl, LeavesTheGapOfItsTableAfterEachPacket) {
    const auto rate = [](const char* cct, const char* least) {
        return run_with(CongestionTree{.far = 0, .near = 0}.rig("ib"),
                        {{"cc_cct", cct}, {"cc_ca_cong_setting_ccti_min", least}})
            .all.throughput;
    };
    EXPECT_NEAR(rate("0:0,0:3", "0 1"), 0.25, 0.005);
    EXPECT_NEAR(rate("0:0,2:2", "9"), 1 / 1.5, 0.005);
    EXPECT_NEAR(rate("0:0,0:3", "5 1"), 1, 0.005);
}

TEST(IbControl, BySlSlowsAHostsInnocentFlowToo) {
    Rig rig(Sketch().hosts("S", 6));
    rig.flow("S-h0", "S-h1", 0.5)
        .flow("S-h0", "S-h2", 0.5)
        .flow("S-h3", "S-h2")
        .flow("S-h4", "S-h2")
        .flow("S-h5", "S-h2");
    rig.options = {.queues = "voq", .congestion_control = "ib"};
    EXPECT_NEAR(rig.shares().front(), 0.5, 0.02);
    rig.options.cc_settings = {{"cc_ca_cong_setting_port_control", "1"}};
    EXPECT_LT(rig.shares().front(), 0.3);
}

TEST(IbSettings, ComeFromAnOpensmConfWithWarnings) {
    Warnings warnings;
    EXPECT_EQ(ib_settings_among(read_opensm_conf(IBWEAVE_SOURCE_DIR "/tests/fuzz/seeds/cc_conf/opensm.conf"),
                                warnings)
                  .size(),
              9);
    EXPECT_THAT(warnings, testing::IsEmpty());
    ib_settings_among({{"cc_cct", "0:0"}, {"qos", "TRUE"}}, warnings);
    EXPECT_THAT(warnings,
                testing::ElementsAre(HasSubstr("congestion_control TRUE"), HasSubstr("control_map 0x15"),
                                     HasSubstr("name the SLs"), HasSubstr("threshold")));
}

TEST(Settings, ThatAreWrongOrUnknownAreRefused) {
    const std::tuple<const char*, ConfSetting, const char*> cases[]{
        {"ib", {"cc_cct", "0:0,4:1"}, "entry 2"},
        {"ib", {"cc_sw_cong_setting_threshold", "16"}, "up to 15"},
        {"ib", {"cc_ca_cong_setting_ccti_timer", "16 1"}, "its SL"},
        {"dcqcn", {"pmax", "nan"}, "from 0 to 1"},
        {"3sc", {"isolation", "maybe"}, "on or off"},
        {"isolate", {"pmax", "1"}, "it has isolate_above"},
        {"none", {"pmax", "1"}, "choose a congestion control"}};
    for (const auto& each : cases) {
        EXPECT_THAT([&] { run_with(CongestionTree{}.rig(std::get<0>(each)), {std::get<1>(each)}); },
                    ThrowsMessage<Error>(HasSubstr(std::get<2>(each))));
    }
}

TEST(Dcqcn, HalvesTheRateAtItsFirstCnpAndSettlesInTheEnd) {
    // The timers never run. Half of one link and the other flow fit into the hot one.
    Rig rig = CongestionTree{.far = 0, .near = 2}.rig("dcqcn");
    rig.traffic.streams[2].share = 0.3;
    const SimResult cut = run_with(rig, {{"cut_us", "1000000"}, {"raise_us", "1000000"}});
    EXPECT_NEAR(cut.stream_gbps[1] / LinkRate{}.gbps(), 0.5, 0.005);
    rig = CongestionTree{}.rig("dcqcn");
    rig.options.warmup = 100'000;
    const SimResult settled = rig.run();
    EXPECT_GT(settled.victims.throughput, 0.95);
    EXPECT_GT(hot_link_use(settled), 0.9);
}

TEST(Pfc, NeverOverfillsABufferAndGivesTheSharesOfCredits) {
    for (const unsigned cable_delay_ns : {0, 25, 500}) {
        Rig rig = CongestionTree{.speed = SignallingRate::Ndr}.rig();
        rig.flow("hot", "victim").flow("peer", "sender0");
        rig.options = {.buffer_bytes = 256 << 10,
                       .cable_delay_ns = cable_delay_ns,
                       .queues = "voq",
                       .flow_control = "pfc"};
        const Scenario scenario(rig.fabric, rig.tables, rig.traffic, rig.options);
        NetworkState state(scenario);
        Streams streams(state);
        Network network(state, streams);
        unsigned fullest = 0;
        network.run([&](double) {
            for (ChannelVlId id = 0; id < state.links.channel_vl_count(); ++id)
                fullest = std::max<unsigned>(fullest, state.links.channel_vl(id).held);
        });
        EXPECT_THAT(fullest, testing::AllOf(testing::Gt(48), testing::Le(64)));
        const SimResult result = network.result(scenario.end());
        EXPECT_NEAR(hot_link_use(result), 1, 0.02);
        EXPECT_NEAR(result.stream_gbps[0] / 400, 1.0 / 6, 0.04);
        EXPECT_NEAR(result.control_messages.at("pfc_pause"), result.control_messages.at("pfc_resume"), 6);
    }
    Rig cramped = CongestionTree{}.rig();
    cramped.options = {.buffer_bytes = 4096, .flow_control = "pfc"};
    EXPECT_THAT([&] { cramped.run(); }, ThrowsMessage<Error>(HasSubstr("make the buffer larger")));
}

TEST(Isolation, FreesTheVictimAndSlowsNobody) {
    const Rig rig = CongestionTree{.hops = 3}.rig("isolate");
    const SimResult result = rig.run();
    EXPECT_GT(result.victims.throughput, 0.99);
    EXPECT_GT(hot_link_use(result), 0.99);
    EXPECT_LT(result.hot.fairness, 0.95);
    EXPECT_GT(result.packets.reordered, 0);
    // The hot port's own switch has hosts, and so no twins.
    EXPECT_LT(run_with(rig, {{"isolate_at", "core"}}).victims.throughput, 0.4);
}

TEST(ThreeSc, NeedsEachPartOnlyForWhatItAdds) {
    const Rig rig = CongestionTree{}.rig("3sc");
    const auto only = [&](const char* part) {
        return run_with(rig,
                        {{"flow_control", "off"}, {"throttling", "off"}, {"isolation", "off"}, {part, "on"}});
    };
    for (const char* part : {"flow_control", "throttling", "isolation"}) {
        const SimResult result = only(part);
        EXPECT_GT(result.victims.throughput, 0.9) << part;
        EXPECT_EQ(result.control_messages.contains("isolate"), part == std::string("isolation"));
        EXPECT_EQ(result.control_messages.contains("source_notice"), part != std::string("isolation"));
    }
    EXPECT_LT(run_with(rig, {{"flow_control", "off"}, {"throttling", "off"}, {"isolation", "off"}})
                  .victims.throughput,
              0.2);
}

}  // namespace
}  // namespace ibweave::sim
