// Seeded mishaps on a fake fabric, with the manager's promises checked after every packet.
// IBWEAVE_SOAK_EVENTS sets the number of mishaps and repairs for each case, and IBWEAVE_SOAK_SEED the first
// of their sequences.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "generators/generate.h"
#include "tests/manager/fake/mishaps.h"
#include "tests/manager/fake/promises.h"
#include "tests/support/by_name.h"
#include "tests/support/environment.h"

namespace ibweave::fake {
namespace {

using std::chrono::seconds;

constexpr std::size_t kEventsPerEpisode = 25;

struct Tally {
    std::size_t events = 0, packets = 0, kills = 0, healings = 0, dark_sweeps = 0, blind_sweeps = 0;
};

// From a cold start, through some mishaps, until all are repaired and it has settled.
class Episode {
public:
    Episode(const char* spec, const OpensmSetup& setup, unsigned seed, Tally& tally, bool is_guarded = false)
        : fabric_(generate(spec, {.scramble = seed % 2 == 0, .seed = seed}), seed),
          opensm_(fabric_, setup, seed),
          promises_(fabric_, opensm_),
          mishaps_(fabric_, opensm_, seed),
          tally_(tally) {
        if (is_guarded)
            opensm_.guarded = [](const Fabric& fabric) { return route(fabric, "updown").tables.unicast; };
        opensm_.after_packet = [this] {
            promises_.check_packet();
            if (packets_to_surprise_ > 0 && --packets_to_surprise_ == 0) surprise();
        };
    }

    void run(std::size_t events) {
        opensm_.run_for(seconds(1));
        for (const std::size_t end = tally_.events + events; tally_.events < end;) {
            note(mishaps_.next());
            if (mishaps_.happens(0.1)) restart();
            if (mishaps_.happens(0.25)) {
                for (packets_to_surprise_ = 1; mishaps_.happens(0.95);) ++packets_to_surprise_;
            }
            serve();
        }
        opensm_.log += "> all mishaps end\n";
        mishaps_.end_all();
        opensm_.sweep();
        // After a takeover, only the operator can end a drain that the tables have shown.
        opensm_.tell(event::Ordered{{.undrain = opensm_.standing().unused.drained}});
        opensm_.sweep();
        opensm_.run_for(seconds(1000));
        promises_.check_settled();
        if (opensm_.run_for(seconds(10'000)) > 0) throw std::logic_error("it sweeps on");
        tally_.packets += opensm_.packets;
        tally_.healings += promises_.healed_sweeps;
        tally_.dark_sweeps += promises_.dark_sweeps;
        tally_.blind_sweeps += promises_.blind_sweeps;
    }

    std::string story() const {
        std::string text = opensm_.log;
        const std::shared_ptr<const View> view = opensm_.view();
        for (const SwitchId at : view ? view->hindrances.fixed : std::vector<SwitchId>()) {
            text += fmt::format(
                "switch {} is fixed, with {} entries in doubt{}\n",
                +fabric_.find(view->target->fabric.switches()[at].guid),
                std::ranges::count(view->hindrances.doubts, at, &Doubt::at),
                std::ranges::count(view->target->routing.state.avoided, at) > 0 ? ", and avoided" : "");
        }
        return text;
    }

private:
    void note(const std::string& event) {
        ++tally_.events;
        opensm_.log += "> " + event + '\n';
    }

    void restart() {
        const bool keeps_state = mishaps_.happens(0.5);
        opensm_.log += keeps_state ? "> restart\n" : "> takeover\n";
        opensm_.restart(keeps_state);
    }

    void surprise() {
        if (mishaps_.happens(0.5)) throw Killed{};
        note("in mid-sweep, " + mishaps_.next());
    }

    void sweep() {
        try {
            opensm_.log += "> sweep\n";
            opensm_.sweep();
            promises_.check_status();
        } catch (const Killed&) {
            ++tally_.kills;
            opensm_.log += "> killed\n";
            restart();
        }
    }

    // A switch that fails anew costs a sweep, and one that comes and goes a few.
    void serve() {
        constexpr unsigned kMostSweeps = 10;
        sweep();
        packets_to_surprise_ = 0;
        std::string unserved = "it has routed nothing";
        for (unsigned i = 0; i < kMostSweeps; ++i, sweep()) {
            opensm_.let_pass(seconds(i * i));
            if (opensm_.is_outdated() || !opensm_.view()) continue;
            unserved = promises_.unserved_pair();
            if (unserved.empty()) return opensm_.let_pass(seconds(mishaps_.happens(0.5) ? 1 : 100));
        }
        throw std::logic_error(unserved);
    }

    FakeFabric fabric_;
    FakeOpensm opensm_;
    Promises promises_;
    Mishaps mishaps_;
    Tally& tally_;
    unsigned packets_to_surprise_ = 0;
};

void soak(const char* spec, OpensmSetup setup, Mode mode = Mode::Routing) {
    const std::size_t events = from_environment("IBWEAVE_SOAK_EVENTS", 100);
    setup.trap_trouble = 0.2;
    setup.routing.keeps_routes = mode == Mode::Keeping;
    Tally tally;
    for (unsigned seed = from_environment("IBWEAVE_SOAK_SEED", 1); tally.events < events; ++seed) {
        Episode episode(spec, setup, seed, tally, mode == Mode::Guarding);
        try {
            episode.run(kEventsPerEpisode);
        } catch (const std::exception& broken) {
            ADD_FAILURE() << "seed " << seed << ": " << broken.what() << "\n"
                          << (events == 1 ? episode.story() : "");
        }
    }
    fmt::print(
        "{} events, {} packets, {} kills, {} healings; pairs had to go dark in {} sweeps; {} had a loop out "
        "of the "
        "manager's reach\n",
        tally.events, tally.packets, tally.kills, tally.healings, tally.dark_sweeps, tally.blind_sweeps);
    EXPECT_GT(tally.packets, tally.events);
    EXPECT_TRUE(tally.healings > 0 || events <= kEventsPerEpisode);
}

class ManagerSoak : public testing::TestWithParam<std::tuple<const char*, bool, bool>> {};

TEST_P(ManagerSoak, KeepsItsPromises) {
    const auto [spec, qos, has_multicast] = GetParam();
    soak(spec, {.qos = qos, .has_multicast = has_multicast});
}

class ModeSoak : public testing::TestWithParam<std::tuple<const char*, bool, Mode>> {};

TEST_P(ModeSoak, KeepsThemToo) {
    const auto [spec, qos, mode] = GetParam();
    soak(spec, {.qos = qos, .has_multicast = true}, mode);
}

INSTANTIATE_TEST_SUITE_P(On, ModeSoak,
                         testing::Combine(testing::Values("xgft:3,5:1,3", "kns:3,2,1", "torus:3,4:1"),
                                          testing::Bool(), testing::Values(Mode::Keeping, Mode::Guarding)));

class DemandSoak : public testing::TestWithParam<const char*> {};

TEST_P(DemandSoak, KeepsThePromisesWithTenantsAndPortLanes) {
    soak(GetParam(), {.qos = true,
                      .has_multicast = true,
                      .routing = {.lanes = PathSlScheme::Port, .threads = 1},
                      .tenants = 2});
}

INSTANTIATE_TEST_SUITE_P(On, DemandSoak, testing::Values("rails:3,2,3,3", "dragonfly:2,1,2"));

// Too rare for the short soak. Healing, or a change to the mishaps, gives these seeds other stories.
TEST(RareEpisodes, KeepThePromisesToo) {
    struct Rare {
        const char* story;
        const char* spec;
        bool qos, has_multicast;
        unsigned seed;
    };
    for (const Rare& rare : std::initializer_list<Rare>{
             {"only a drained cable leads round a fixed switch", "kns:3,2,1", false, false, 132},
             {"a takeover meets a drain", "dragonfly:2,1,2", false, false, 1028},
             {"the top of a fixed switch rises", "random:10,3,1", false, false, 1099},
             {"a switch falls silent amid its SL2VL maps", "kns:3,2,1", true, false, 1065},
             {"a fixed switch sends multicast on old ports", "random:10,3,1", true, true, 25},
             {"a switch keeps another master's multicast", "hyperx:3,3:1", false, true, 10138},
             {"a takeover meets a switch that was cut off", "hyperx:3,3:1", false, true, 70108},
             {"hosts come up beside another master's multicast", "kns:3,2,1", true, true, 10073},
             {"the top rises over entries that a killed manager left", "torus:3,4:1", false, true, 50137},
             {"two switches catch up with their multicast", "random:10,3,1", true, true, 70138},
             {"the tables in force lose the fewest pairs, but have gaps", "kns:3,2,1", false, false, 10076},
             {"a route in doubt has another way", "xgft:3,5:1,3", false, false, 70008},
             {"stuck multicast ports meet routes through a fixed switch", "xgft:2,2,3:1,2,2", false, true,
              80074},
             {"a minor part leads to a fixed switch", "dragonfly:2,1,2", false, false, 10039},
             {"a drained cable that is needed comes up", "xgft:3,5:1,3", false, false, 90057}}) {
        Tally tally;
        Episode episode(rare.spec,
                        {.qos = rare.qos, .has_multicast = rare.has_multicast, .sending = {.heals = false}},
                        rare.seed, tally);
        EXPECT_NO_THROW(episode.run(kEventsPerEpisode)) << rare.story;
    }
}

INSTANTIATE_TEST_SUITE_P(On, ManagerSoak,
                         testing::Combine(testing::Values("xgft:2,2,3:1,2,2", "xgft:3,5:1,3", "kns:3,2,1",
                                                          "torus:3,4:1", "hyperx:3,3:1", "random:10,3,1",
                                                          "dragonfly:2,1,2"),
                                          testing::Bool(), testing::Bool()));

}  // namespace
}  // namespace ibweave::fake
