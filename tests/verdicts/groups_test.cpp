// Random groups of ports. The verdict must cover that of every choice from them.
#include <gmock/gmock.h>

#include "analysis/verify/judgement.h"
#include "base/shuffler.h"
#include "formats/tables/group_draft.h"
#include "generators/generate.h"
#include "tests/analysis/routed.h"
#include "tests/support/by_name.h"

namespace ibweave {
namespace {

struct SecondPort {
    SwitchId at;
    Lid lid;
    Port port;
};

std::vector<SecondPort> random_second_ports(const Fabric& fabric, Shuffler& random) {
    std::map<std::pair<SwitchId, Lid>, Port> drawn;
    while (drawn.size() < 3) {
        const Channel& link = fabric.channels()[random.below(fabric.channels().size())];
        const Endpoint& to = fabric.endpoints()[random.below(fabric.endpoints().size())];
        if (link.joins_switches()) drawn[{link.from, to.lid_at(random.below(to.lid_count))}] = link.port;
    }
    std::vector<SecondPort> ports;
    ports.reserve(drawn.size());
    for (const auto& [entry, port] : drawn) ports.push_back({entry.first, entry.second, port});
    return ports;
}

Tables with_groups(const Fabric& fabric, Tables tables, const std::vector<SecondPort>& ports) {
    GroupDraft draft(fabric.switches().size());
    for (const auto& [at, lid, port] : ports) draft.enter(at, lid, draft.choice_of({port}));
    std::vector<Lid> same_lids;
    for (unsigned lid = 0; lid <= raw(fabric.top_lid()); ++lid) same_lids.push_back(static_cast<Lid>(lid));
    tables.adaptive = draft.bind(fabric, tables.unicast, same_lids);
    return tables;
}

TEST(AdaptiveVerdict, CoversEveryChoiceOfPorts) {
    Shuffler random(1);
    std::set<Judgement::Grade> grades;
    for (unsigned round = 0; round < 200; ++round) {
        SCOPED_TRACE(round);
        const std::array specs{"random:8,3,1", "xgft:2,3:1,2", "kns:3,2,1", "torus:3,4:1"};
        const Fabric fabric(generate(specs.at(round % specs.size()), {}, {.lmc = random.below(3) == 0}));
        const Tables plain = route(fabric, "path2sl", {.options = {.threads = 1}, .qos = true}).tables;
        const std::vector<SecondPort> ports = random_second_ports(fabric, random);
        const Tables adaptive = with_groups(fabric, plain, ports);
        const Verdict verdict = verify(fabric, adaptive, 2);
        const Judgement judgement = judge(fabric, adaptive, verdict);
        const bool is_sound_as_granted = verify_granted(fabric, adaptive, 2).hosts.sound();
        grades.insert(judgement.grade);

        std::uint64_t most_lost = 0;
        for (unsigned taken = 0; taken < 1U << ports.size(); ++taken) {
            Tables chosen = plain;
            for (std::size_t i = 0; i < ports.size(); ++i) {
                if ((taken >> i & 1) != 0) chosen.unicast.set(ports[i].at, ports[i].lid, ports[i].port);
            }
            const Verdict own = verify(fabric, chosen, 1);
            most_lost = std::max(most_lost, own.hosts.lost_pairs);
            EXPECT_GE(judgement.unreachable_host_pairs, judge(fabric, chosen, own).unreachable_host_pairs);
            EXPECT_TRUE(own.safe() || !verdict.safe());
            EXPECT_TRUE(own.strictly_safe() || !verdict.strictly_safe());
            EXPECT_TRUE(verify_granted(fabric, chosen, 1).hosts.sound() || !is_sound_as_granted);
        }
        EXPECT_EQ(verdict.hosts.lost_pairs, most_lost);
    }
    using enum Judgement::Grade;
    EXPECT_THAT(grades, testing::IsSupersetOf({Unreachable, UnsafeOnAnySl, SafeForHosts, Safe}));
}

}  // namespace
}  // namespace ibweave
