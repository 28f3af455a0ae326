// Seeded events on a fabric without OpenSM, with every stage of every change checked. IBWEAVE_SOAK_EVENTS
// sets the number of events for each case, and IBWEAVE_SOAK_SEED their sequence.
#include <fmt/format.h>

#include "fabric/fabric_match.h"
#include "tests/engines/helpers.h"
#include "tests/support/environment.h"
#include "tests/update/mixes.h"

namespace ibweave {
namespace {

// The fabric, with parts that are gone or drained.
class Damage {
public:
    Damage(const char* spec, std::mt19937& random) : whole_(generate(spec)), random_(random) {}

    // Undoes one, or does one more that leaves the switches connected.
    void change() {
        constexpr std::size_t kMostAtOnce = 6;
        if (random_() % kMostAtOnce < parts_.size()) {
            parts_.erase(parts_.begin() + static_cast<long>(random_() % parts_.size()));
            return;
        }
        for (parts_.push_back(choose()); fabric().component_count() > 1;) parts_.back() = choose();
    }

    Fabric fabric() const {
        FabricPlan plan = whole_.plan();
        std::vector<NodeId> nodes;
        std::vector<CableId> cables;
        for (const auto& [kind, channel] : parts_) {
            if (kind == Kind::Switch) nodes.push_back(whole_.switches()[channel.from].node);
            if (kind == Kind::Host || kind == Kind::Cable) cables.push_back(channel.cable);
            if (kind == Kind::Drain) plan.cables[channel.cable].healthy = false;
        }
        return Fabric(without(plan, nodes, cables));
    }

private:
    enum class Kind { Switch, Host, Drain, Cable };

    std::pair<Kind, Channel> choose() {
        const auto kind = static_cast<Kind>(std::min<unsigned>(random_() % 6, raw(Kind::Cable)));
        while (true) {
            const Channel& channel = whole_.channels()[random_() % whole_.channels().size()];
            if (channel.cable != kNone && channel.joins_switches() == (kind != Kind::Host))
                return {kind, channel};
        }
    }

    Fabric whole_;
    std::mt19937& random_;
    std::vector<std::pair<Kind, Channel>> parts_;
};

// The broadcast group, cut back as the plugin cuts it.
MulticastTables trees_that_stay(const RoutedFabric& last, const RoutedFabric& next) {
    const FabricMatch is(last.fabric, next.fabric);
    std::vector<ChannelId> ports;
    for (const ChannelId was : last.routing.backbone.ports_for(last.fabric, last.fabric.hosts())) {
        const ChannelId id = is.channels[was];
        if (id != kNone &&
            (!next.fabric.channels()[id].joins_switches() || next.routing.backbone.has(next.fabric, id)))
            ports.push_back(id);
    }
    return {{static_cast<Lid>(kFirstMulticastLid), ports}};
}

long switches_with_hosts(const Fabric& fabric) {
    return std::ranges::count_if(fabric.switches(), [](const Switch& at) { return at.host_count > 0; });
}

// A change that was cut short may leave entries toward a dead cable. The plugin clears them before the cable
// is Active again.
void clear_entries_onto_new_cables(const Fabric& before, const Fabric& now, ForwardingTables& held) {
    const FabricMatch was(now, before);
    for (ChannelId id{0}; id < now.channels().size(); ++id) {
        const Channel& channel = now.channels()[id];
        if (!channel.joins_switches() || was.channels[id] != kNone) continue;
        for (std::size_t number = 1; number < held.lid_count(); ++number) {
            const auto lid = static_cast<Lid>(number);
            if (held.port(channel.from, lid) == channel.port) held.set(channel.from, lid, kNoPort);
        }
    }
}

// Without their state, tables that lag cannot be told from another engine's: far behind in peak load or, on a
// regular fabric with all its cables, in bandwidth.
bool looks_foreign(const RoutedFabric& held, const RoutedFabric& fresh) {
    if (held.routing.verdict.peak_load >
        held.request.tuning.reroute.foreign_above * fresh.routing.choice.peak)
        return true;
    if (!fresh.routing.is_regular || !fresh.routing.miscabling.missing.empty() || fresh.routing.kept_previous)
        return false;
    const auto figures = [](const RoutedFabric& of) {
        return measure(of.fabric, of.routing.tables, of.routing.verdict, 1);
    };
    // Routing judges by a sample, so half of its threshold must show here.
    const double factor = (1 + held.request.options.rebalance_threshold) / 2;
    const Metrics before = figures(held), after = figures(fresh);
    return after.bisection_bandwidth > factor * before.bisection_bandwidth ||
           after.shift_bandwidth > factor * before.shift_bandwidth;
}

class StagedSoak : public testing::TestWithParam<std::tuple<const char*, bool>> {};

TEST_P(StagedSoak, EveryStageIsSafe) {
    const auto [spec, qos] = GetParam();
    const Request request{.options = {.threads = 1}, .qos = qos};
    std::mt19937 random(from_environment("IBWEAVE_SOAK_SEED", 1));
    Damage damage(spec, random);
    std::shared_ptr<const RoutedFabric> last = route_again(damage.fabric(), "weave", request, nullptr);
    Tables held = last->routing.tables;
    bool is_settled = true;
    const unsigned events = from_environment("IBWEAVE_SOAK_EVENTS", 60);
    unsigned stages = 0, lossy = 0, restarts = 0, moving_restarts = 0;

    for (unsigned event = 0; event < events; ++event) {
        SCOPED_TRACE(event);
        // A restart finds the stored state, and a takeover does not.
        const bool is_quiet = is_settled && !last->is_intermediate;
        const bool restarts_now = random() % 8 == 0, takes_over = restarts_now && random() % 2 == 0;
        if (!restarts_now && !(is_settled && last->is_intermediate)) damage.change();
        const bool has_state =
            !takes_over && fingerprint(last->fabric, held.unicast) == last->routing.state.fingerprint;
        const Previous found{last->fabric, held, has_state ? &last->routing.state : nullptr};
        const auto next =
            route_again(damage.fabric(), "weave", request, restarts_now ? nullptr : last, &found);
        const Tables& to = next->routing.tables;
        held = carried_over(last->fabric, held, next->fabric, to.sl2vl);
        clear_entries_onto_new_cables(last->fabric, next->fabric, held.unicast);
        if (is_settled && carried_over(next->fabric, held, next->fabric, to.sl2vl).sl2vl == to.sl2vl)
            held.multicast = trees_that_stay(*last, *next);

        const Transition transition{next->fabric, held, to};
        const Update update = plan_update(transition);
        ASSERT_EQ(update.setback, "");
        // Routes from a switch without hosts may close a cycle. They are blanked before its first host sends.
        ASSERT_TRUE(!update.plan.begins_with_loop ||
                    switches_with_hosts(next->fabric) > switches_with_hosts(last->fabric));
        ASSERT_TRUE(mixes_are_safe(transition, update.plan, 2, random));
        stages += update.plan.stages.size();
        lossy += update.verdict.dark_pairs > 0;
        if (restarts_now && is_quiet) {
            ++restarts;
            const bool may_move = takes_over && looks_foreign(*last, *next);
            moving_restarts += update.verdict.entries > 0;
            EXPECT_TRUE(update.plan.stages.empty() || may_move)
                << takes_over << " from " << last->routing.summary() << " to " << next->routing.summary();
        }

        // Now and then the next event comes in the middle of a stage.
        const std::size_t count = update.plan.stages.size();
        const std::size_t last_sent = count > 0 && random() % 6 == 0 ? random() % count : count;
        for (std::size_t i = 0; i < count && i <= last_sent; ++i)
            apply_some(transition, update.plan.stages[i], i < last_sent, random, held);
        is_settled = last_sent == count;
        last = next;
    }
    fmt::print("{} events, {} stages; pairs went dark in {}; {} of {} restarts changed entries\n", events,
               stages, lossy, moving_restarts, restarts);
    EXPECT_GT(stages, events / 2);
}

INSTANTIATE_TEST_SUITE_P(On, StagedSoak,
                         testing::Combine(testing::Values("xgft:4,4,3:1,3,2", "xgft:6,8:1,4", "kns:4,2,2",
                                                          "random:16,4,2", "torus:4,5:1", "dragonfly:4,2,2"),
                                          testing::Bool()));

}  // namespace
}  // namespace ibweave
