// Cables, switches and hosts fail and come back at random under opensm, while path queries run.
// IBWEAVE_SOAK_EVENTS sets the number of events for each case, and IBWEAVE_SOAK_SEED their sequence.
#include <atomic>
#include <fstream>
#include <future>
#include <random>

#include "fabric/names.h"
#include "formats/topology/ibnetdiscover.h"
#include "generators/generate.h"
#include "tests/e2e/support/subnet.h"
#include "tests/support/environment.h"

namespace ibweave {
namespace {

constexpr std::size_t kMostOutages = 6;

long resident_kib(pid_t process) {
    std::ifstream status(fmt::format("/proc/{}/status", process));
    long size = 0;
    for (std::string word; status >> word && word != "VmRSS:";) {
    }
    status >> size;
    return size;
}

// Anything may fail but the subnet manager's host and its switch.
class Outages {
public:
    Outages(Trial& trial, const Fabric& fabric, EndpointId sm, unsigned seed)
        : trial_(trial),
          fabric_(fabric),
          sm_(fabric.endpoints()[sm]),
          random_(seed),
          causes_(fabric.plan().cables.size()) {}

    // Returns what happened.
    std::string next_event() {
        if (pick(kMostOutages) < open_.size()) {
            std::swap(open_[pick(open_.size())], open_.back());
            const Outage repaired = std::move(open_.back());
            open_.pop_back();
            for (const CableId cable : repaired.cables) {
                if (--causes_[cable] == 0) trial_.replug(cable);
            }
            return "repair of " + repaired.name;
        }
        const Outage& failed = open_.emplace_back(choose());
        for (const CableId cable : failed.cables) {
            if (causes_[cable]++ == 0) trial_.unplug(cable);
        }
        return "failure of " + failed.name;
    }

    void repair_all() {
        for (CableId cable{0}; cable < causes_.size(); ++cable) {
            if (std::exchange(causes_[cable], 0) > 0) trial_.replug(cable);
        }
        open_.clear();
    }

private:
    struct Outage {
        std::string name;
        std::vector<CableId> cables;
    };

    std::size_t pick(std::size_t count) { return random_() % count; }

    Outage choose() {
        const std::size_t kind = pick(4);
        while (true) {
            const ChannelId id(pick(fabric_.channels().size()));
            const Channel& port = fabric_.channels()[id];
            if (port.cable == kNone || id == fabric_.channel_to(sm_)) continue;
            if (kind == 0 && port.from != sm_.at) {
                return {switch_name(fabric_, port.from),
                        cables_of(fabric_.plan(), fabric_.switch_node(port.from).description)};
            }
            if (kind == 1 && !port.joins_switches())
                return {endpoint_name(fabric_, port.endpoint), {port.cable}};
            if (kind >= 2 && port.joins_switches()) return {port_name(fabric_, id), {port.cable}};
        }
    }

    Trial& trial_;
    const Fabric& fabric_;
    Endpoint sm_;
    std::mt19937 random_;
    std::vector<unsigned> causes_;  // by cable: the open outages that include it
    std::vector<Outage> open_;
};

// Asks for paths between any two LIDs, present or not, until it is destroyed.
class PathQueries {
public:
    PathQueries(const Ibsim& sim, Lid top)
        : worker_(std::async(std::launch::async, [this, &sim, top] {
              std::mt19937 random;
              const auto any_lid = [&] { return static_cast<Lid>(1 + random() % raw(top)); };
              do {
                  answered_ += query_path_sl(sim, any_lid(), any_lid()) ? 1 : 0;
              } while (!stop_);
          })) {}
    ~PathQueries() { stop_ = true; }

    // Returns how many found a path.
    unsigned finish() {
        stop_ = true;
        worker_.get();
        return answered_;
    }

private:
    std::atomic<bool> stop_{false};
    unsigned answered_ = 0;
    std::future<void> worker_;
};

struct SoakCase {
    const char* name;
    const char* spec;
    const char* engine;
    bool qos;
};

class Soak : public testing::TestWithParam<std::tuple<SoakCase, bool>> {};

TEST_P(Soak, StaysSafeAfterEverySweep) {
    const auto& [soak, cached] = GetParam();
    const Fabric whole(generate(soak.spec));
    const EndpointId sm = whole.hosts().front();
    OpensmSettings settings =
        with_engines(soak.engine, {soak.qos ? "qos TRUE" : "qos FALSE",
                                   cached ? "use_ucast_cache TRUE" : "use_ucast_cache FALSE",
                                   "event_plugin_options --status-file status.json --threads 2"});
    settings.host = node_id(whole.endpoint_node(sm));
    Trial trial(whole.plan(), settings);
    PathQueries queries(trial.sim(), routed(trial).fabric.top_lid());

    const unsigned events = from_environment("IBWEAVE_SOAK_EVENTS", 20);
    Outages outages(trial, whole, sm, from_environment("IBWEAVE_SOAK_SEED", 1));
    long warm_kib = 0;
    for (unsigned event = 0; event < events; ++event) {
        SCOPED_TRACE(fmt::format("event {}: {}", event, outages.next_event()));
        const RecordedSweep sweep = rerouted(trial);
        ASSERT_TRUE(is_safe(sweep)) << trial.sm().sweep_log();
        const std::vector<Endpoint>& ends = sweep.fabric.endpoints();
        ASSERT_TRUE(query_path_sl(trial.sim(), ends[event % ends.size()].lid, ends.back().lid));
        if (event == events / 10) warm_kib = resident_kib(trial.sm().process().id());
    }
    outages.repair_all();
    const RecordedSweep repaired = rerouted(trial);
    EXPECT_EQ(repaired.fabric.plan().cables.size(), whole.plan().cables.size());
    EXPECT_TRUE(is_safe(repaired));

    const unsigned answered = queries.finish();
    fmt::print(
        "{} events, {} paths answered meanwhile; opensm held {} KiB after a tenth of them, {} KiB at the "
        "end\n",
        events, answered, warm_kib, resident_kib(trial.sm().process().id()));
    const Outcome end = trial.sm().terminate();
    EXPECT_EQ(end.status, 0) << end.errors;
}

INSTANTIATE_TEST_SUITE_P(
    Fabrics, Soak,
    testing::Combine(testing::Values(SoakCase{"Tree", "xgft:4,4,3:1,3,2", "path2sl", true},
                                     SoakCase{"Kns", "kns:4,2,2", "weave", false},
                                     SoakCase{"Dragonfly", "dragonfly:4,2,2", "weave", true}),
                     testing::Bool()),
    [](const auto& soak) {
        return std::string(std::get<0>(soak.param).name) + (std::get<1>(soak.param) ? "Cached" : "");
    });

}  // namespace
}  // namespace ibweave
