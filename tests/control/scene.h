// A routed fabric with traffic, to run with and without the controller. The benchmark uses it too.
#pragma once

#include <set>

#include "closed_loop/closed_loop.h"
#include "engines/registry.h"
#include "generators/generate.h"
#include "pipeline/route.h"
#include "sim/run/simulate.h"
#include "sim/settings.h"

namespace ibweave {

struct Scene {
    struct Run {
        sim::SimResult result;
        std::vector<TimedAction> actions;
        std::vector<counters::Root> roots;

        std::size_t count(control::Action::Step step) const {
            return std::ranges::count(actions, step,
                                      [](const TimedAction& each) { return each.action.step; });
        }
    };

    explicit Scene(const std::string& spec)
        : fabric(generate(spec)), routing(route(fabric, engine_named("weave"), request)) {}

    Scene& with(const sim::Pattern& pattern) {
        traffic = sim::make_traffic(fabric, pattern);
        return *this;
    }

    // Congestion control is set up, but the administrator's threshold of 0 marks nothing.
    void mark_only_when_told() {
        options.congestion_control = "ib";
        options.cc_settings = {sim::setting_from("cc_sw_cong_setting_threshold=0")};
    }

    sim::SimResult run() const { return simulate(fabric, routing.tables, traffic, options); }

    // The same hosts send as with the hot spot, but for those that make it.
    sim::SimResult run_without_hot_spot() const {
        sim::Traffic calm = traffic;
        std::erase_if(calm.streams, [](const sim::Stream& stream) { return stream.hot; });
        return simulate(fabric, routing.tables, calm, options);
    }

    Run run(const std::vector<std::string>& remedies, unsigned poll) const {
        control::ControlOptions allowed;
        for (const std::string& word : remedies) allowed.allow(word);
        ClosedLoop loop(fabric, routing.tables, routing.state.rule, allowed, poll,
                        options.congestion_control == "ib");
        sim::SimResult result = simulate(fabric, loop.tables(), traffic, options, {}, &loop);
        return {std::move(result), loop.actions(), loop.roots()};
    }

    Request request;
    Fabric fabric;
    Routing routing;
    sim::Traffic traffic;
    sim::SimOptions options{.queues = "voq"};
};

// The diagnosis from counters, against the roots that the simulator sees in its buffers.
struct Score {
    // A root that is there for less than this share of the time need not be found, and is not wrong.
    static constexpr double kLasting = 0.5;

    void add(const Scene& scene) {
        const Scene::Run run = scene.run({"advise"}, scene.options.duration);
        const Sides sides(scene.fabric);
        std::set<ChannelId> diagnosed;
        for (const counters::Root& root : run.roots) diagnosed.insert(sides.channel(root.port));
        named += diagnosed.size();
        for (const sim::CongestionRoot& root : run.result.roots) {
            right += diagnosed.contains(root.channel);
            lasting += root.share_of_time >= kLasting;
            found += root.share_of_time >= kLasting && diagnosed.contains(root.channel);
        }
    }

    unsigned named = 0, right = 0, lasting = 0, found = 0;
};

}  // namespace ibweave
