// Hashes of all that routing hands out. A change that is meant to move no entry must leave them as they are.
// One that is meant to move some replaces them, with the new figures in its commit message.
#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "tests/engines/helpers.h"

namespace ibweave {
namespace {

// FNV-1a, which unlike std::hash is the same everywhere.
class Fingerprint {
public:
    void add(const Fabric& fabric, const Routing& routing) {
        const Tables& tables = routing.tables;
        for (unsigned lid = 0; lid < tables.unicast.lid_count(); ++lid) {
            for (const Port port : tables.unicast.toward(static_cast<Lid>(lid))) mix(raw(port));
        }
        for (const Channel& out : fabric.channels()) {
            for (const Channel& in : fabric.ports(out.from))
                mix(tables.sl2vl.turn(in.port, fabric.channel_id(out.from, out.port)).packed());
        }
        for (const PortArbitration& port : tables.arbitration.by_channel) {
            for (const ArbitrationEntry& entry : port.low) mix(raw(entry.vl) << 8 | entry.weight);
        }
        for (const Endpoint& from : fabric.endpoints()) {
            for (const Endpoint& to : fabric.endpoints()) {
                if (tables.path_sl) mix(raw(tables.path_sl(from.lid, to.lid)));
            }
        }
        for (const EndpointId host : routing.host_order) mix(host);
        for (const ChannelId port : routing.backbone.ports_for(fabric, fabric.hosts())) mix(port);
    }

    std::string text() const { return fmt::format("{:016x}", hash_); }

private:
    void mix(std::uint64_t value) { hash_ = (hash_ ^ value) * 0x100000001b3; }

    std::uint64_t hash_ = 0xcbf29ce484222325;
};

// One line of pinned_tables.txt.
struct PinnedCase {
    std::string fresh, rerouted, engine, spec;
    unsigned cut = 0, absent = 0, lmc = 0;
    std::string extra;
};

void PrintTo(const PinnedCase& pinned, std::ostream* out) {
    *out << pinned.engine << ' ' << pinned.spec << ' ' << pinned.cut << ' ' << pinned.extra;
}

std::vector<PinnedCase> pinned_cases() {
    std::vector<PinnedCase> cases;
    std::ifstream file(IBWEAVE_SOURCE_DIR "/tests/engines/pinned_tables.txt");
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with('#')) continue;
        PinnedCase& row = cases.emplace_back();
        std::istringstream(line) >> row.fresh >> row.rerouted >> row.engine >> row.spec >> row.cut >>
            row.absent >> row.lmc >> row.extra;
    }
    return cases;
}

Fabric pinned_fabric(const PinnedCase& pinned, unsigned more_cut, unsigned more_absent) {
    FabricPlan plan = generate(
        pinned.spec, {.cut = pinned.cut + more_cut, .scramble = true, .absent = pinned.absent + more_absent},
        {.lmc = pinned.lmc});
    for (Cable& cable : plan.cables) {
        const std::uint64_t ends = raw(plan.nodes[cable.a.node].guid) / 16 + raw(cable.b.port);
        if (pinned.extra == "rates" && ends % 3 == 0) cable.rate.width = 1;
    }
    return Fabric(plan);
}

Request pinned_request(const PinnedCase& pinned, const Fabric& fabric, unsigned threads) {
    Request request{.options = {.threads = threads}, .qos = pinned.extra == "qos"};
    if (pinned.extra != "roles") return request;
    for (const EndpointId host : fabric.hosts()) {
        const std::uint64_t number = raw(fabric.endpoints()[host].guid) / 16;
        if (number % 5 == 0) request.roles.io.push_back(host);
        if (number % 7 == 1) request.roles.routed_first.push_back(host);
    }
    return request;
}

class PinnedTables : public testing::TestWithParam<PinnedCase> {};
INSTANTIATE_TEST_SUITE_P(Of, PinnedTables, testing::ValuesIn(pinned_cases()));

TEST_P(PinnedTables, AreTheSameOnAnyNumberOfWorkers) {
    const PinnedCase& pinned = GetParam();
    for (const unsigned threads : {1, 3}) {
        std::shared_ptr<const RoutedFabric> now;
        Fingerprint fresh, rerouted;
        // A full routing; a cable fails; hosts go down; they come back and another cable fails.
        for (const auto& [cut, absent] : {std::pair{0, 0}, {1, 0}, {1, 2}, {2, 0}}) {
            const Fabric fabric = pinned_fabric(pinned, cut, absent);
            now = route_again(fabric, pinned.engine, pinned_request(pinned, fabric, threads), now);
            (cut == 0 ? fresh : rerouted).add(fabric, now->routing);
        }
        ASSERT_EQ(fresh.text() + " " + rerouted.text(), pinned.fresh + " " + pinned.rerouted) << threads;
    }
}

}  // namespace
}  // namespace ibweave
