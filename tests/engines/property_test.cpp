#include "tests/engines/properties.h"

namespace ibweave {
namespace {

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
