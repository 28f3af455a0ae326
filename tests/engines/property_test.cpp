// Seeded, so that a failure repeats. RC_PARAMS="seed=N max_success=M" explores further.
#include <fmt/core.h>
#include <rapidcheck.h>

#include <cstdlib>

#include "tests/engines/helpers.h"

namespace ibweave {
namespace {

unsigned between(unsigned low, unsigned high) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

template <class Property>
void expect_always(const Property& property) {
    setenv("RC_PARAMS", "seed=1 max_success=300 noshrink=1", 0);
    EXPECT_TRUE(rc::check(property));
}

std::string any_spec() {
    const unsigned a = between(2, 5);
    const unsigned b = between(2, 5);
    const unsigned p = between(1, 3);
    return *rc::gen::element(
        fmt::format("xgft:{},{}:1,{}", a, b + 2, p), fmt::format("xgft:{},{},{}:1,{},2", p, a, b, p + 1),
        fmt::format("kns:{},{}:{}", a + 1, b + 1, p), fmt::format("kns:{},{},3:1", a, b),
        fmt::format("kns:{},2,1,2", 4 * p), fmt::format("hyperx:{},{}:{}", a, b, p),
        fmt::format("hyperx:{},2,{}:1", a, b), fmt::format("torus:{},{}:{}", a + 2, b, p),
        fmt::format("dragonfly:{},1,{}", a, p), fmt::format("megafly:{},2,{}", std::min(a, 3U), p),
        std::string("slimfly:5,1"), fmt::format("random:{},4,{}", a * b + 4, p));
}

// Not RC_ASSERT on route() alone: falling back on updown would hide a fault in another engine.
void assert_sound(const Fabric& fabric, const Routing& routing) {
    RC_ASSERT(verdict_with_multicast(fabric, routing).safe());
    for (const std::string& warning : routing.warnings)
        RC_ASSERT(warning.find("fell back") == std::string::npos);
}

TEST(Property, UpdownIsStrictlySafeOnAnyConnectedGraph) {
    expect_always([] {
        const unsigned switches = between(1, 24);
        const auto name = [](unsigned i) { return fmt::format("s{}", i); };
        Sketch sketch;
        for (unsigned i = 0; i < switches; ++i) sketch.hosts(name(i), between(0, 2));
        for (unsigned i = 1; i < switches; ++i) sketch.cable(name(i), name(between(0, i - 1)));
        for (unsigned extra = between(0, 2 * switches); extra > 0; --extra) {
            sketch.cable(name(between(0, switches - 1)), name(between(0, switches - 1)),
                         {.width = *rc::gen::element<std::uint8_t>(1, 4, 4)});
        }
        const Fabric fabric = sketch.build(between(0, 1));
        RC_ASSERT(verdict_with_multicast(fabric, route(fabric, "updown", {.options = {.threads = 1}}))
                      .strictly_safe());
        assert_sound(fabric, route(fabric, "weave", {.options = {.threads = 1}, .qos = between(0, 1) == 1}));
    });
}

TEST(Property, WeaveRoutesAndReroutesAnyDamagedTopology) {
    expect_always([] {
        const std::string spec = any_spec();
        Faults faults{.scramble = true, .seed = between(1, 1000)};
        const Fittings fittings{.lmc = between(0, 3) / 3,
                                .parallel = 1 + between(0, 3) / 3,
                                .aggregation_nodes = between(0, 3) == 0};
        const Request request{.options = {.threads = 1}, .qos = between(0, 1) == 1};
        const Fabric whole(generate(spec, faults, fittings));
        faults.cut = between(0, 6);
        faults.drop = spec.starts_with("xgft") || spec.starts_with("kns") ? between(0, 1) : 0;
        faults.absent = between(0, whole.hosts().size() / 3);
        RC_LOG() << spec << " cut " << faults.cut << " drop " << faults.drop << " absent " << faults.absent
                 << " seed " << faults.seed << " qos " << request.qos;
        Fabric damaged;
        try {
            damaged = Fabric(generate(spec, faults, fittings));
        } catch (const Error&) {
            RC_DISCARD("more faults than the fabric can have");
        }
        const Routing first = route(whole, "weave", request);
        assert_sound(whole, first);
        assert_sound(damaged, route(damaged, "weave", request));
        assert_sound(damaged, route_from(whole, first, damaged, "weave", request));
    });
}

}  // namespace
}  // namespace ibweave
