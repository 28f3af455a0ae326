// Random fabrics, the same on every run, in every format and dialect: whole, and cut short.
#include <random>

#include "analysis/verify/judgement.h"
#include "generators/generate.h"
#include "tests/formats/ibdiagnet_tables.h"
#include "tests/formats/samples.h"
#include "tests/support/environment.h"
#include "tests/support/shortest_paths.h"

namespace ibweave {
namespace {

using Grade = Judgement::Grade;

unsigned seed_count(unsigned usual) {
    return from_environment("IBWEAVE_SEEDS", usual);
}

// Trees are safe under shortest paths, and most of the others are not.
FabricPlan random_plan(unsigned seed) {
    constexpr const char* kSpecs[]{"xgft:2,3:1,2", "ring:7,2", "xgft:3,2:1,3", "kns:2,2,1", "hyperx:3,2:1"};
    constexpr const char* kOddities[]{"", " #2", ", rack: 7", " \"new\"", " [a] (b) {c}", "; lid 9 4xSDR"};
    std::mt19937 random(seed);
    const auto below = [&](std::size_t end) { return static_cast<unsigned>(random() % end); };
    FabricPlan plan = with_labels(generate(kSpecs[seed % std::size(kSpecs)],
                                           {.cut = seed / 5 % 2, .scramble = below(2) == 0, .seed = seed},
                                           {.parallel = 1 + below(2), .aggregation_nodes = below(2) == 0}));
    for (Node& node : plan.nodes) node.description += kOddities[below(std::size(kOddities))];
    const bool has_inactive = below(3) == 0;
    for (Cable& cable : plan.cables) {
        constexpr std::uint8_t kWidths[]{1, 2, 4, 4, 8, 12};
        cable.rate = {kWidths[below(std::size(kWidths))], static_cast<SignallingRate>(below(10))};
        if (cable.rate.speed == SignallingRate::Xdr) cable.rate.width = 4;
        cable.active = !has_inactive || below(4) > 0;
    }
    return plan;
}

FabricPlan as_told_by(const Dialect& dialect, FabricPlan plan) {
    for (Node& node : plan.nodes) {
        if (!dialect.has_labels) node.port_labels.clear();
    }
    for (Cable& cable : plan.cables) cable.active = cable.active || !dialect.has_states;
    return plan;
}

std::vector<std::string> facts(const Fabric& fabric, const Dialect& dialect) {
    std::vector<std::string> lines;
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& channel = fabric.channels()[id];
        if (channel.cable == kNone) continue;
        const EndpointId peer =
            channel.joins_switches() ? fabric.switches()[channel.to].self : channel.endpoint;
        const Endpoint& far = fabric.endpoints()[peer];
        const Node& node = fabric.endpoint_node(peer);
        lines.push_back(fmt::format("{} {} {} to {} {} {} {} {}", port_name(fabric, id),
                                    fabric.cable_of(id).rate.name(), fabric.cable_of(id).active,
                                    node.description, port_words(node, channel.peer_port), raw(far.kind),
                                    raw(far.lid), dialect.has_host_guids ? raw(far.guid) : 0));
    }
    return lines;
}

Judgement judgement_of(const Fabric& fabric, const Tables& tables) {
    return judge(fabric, tables, verify(fabric, tables, 1), false, 1);
}

auto names_its_line() {
    return testing::ContainsRegex("(topology|tables):[0-9]+: |holds no|is empty");
}

class EveryDialect : public FilesTest, public testing::WithParamInterface<Dialect> {
protected:
    // Empty when it is refused, as it must be with its line.
    std::optional<Fabric> fabric_or_refusal(const std::string& text) {
        try {
            return fabric_from(text);
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), names_its_line()) << text;
            return std::nullopt;
        }
    }

    const Dialect& dialect = GetParam();
};

TEST_P(EveryDialect, GivesBackTheFabricAndItsVerdict) {
    std::set<std::string> verdicts;
    for (unsigned seed = 0; seed < seed_count(20); ++seed) {
        const Fabric written(as_told_by(dialect, random_plan(seed)));
        const Fabric read = fabric_from(dialect.print(written.plan()));
        ASSERT_EQ(facts(read, dialect), facts(written, dialect)) << seed;

        const Tables tables = shortest_path_tables(written);
        const std::string headline = judgement_of(written, tables).headline;
        verdicts.insert(headline);
        write_tables(folder.path() / "saved", written, tables);
        write_fdbs_file(folder.path() / "saved/opensm.fdbs", written, tables.unicast);
        for (const std::string& text :
             {folder.read("saved/opensm-lfts.dump"), folder.read("saved/opensm.fdbs"),
              ibdiagnet_fdbs(written, tables.unicast), ibdiagnet_far(written, tables.unicast, 0)}) {
            const Tables again = tables_from(text, read);
            EXPECT_EQ(again.unicast, tables.unicast) << seed;
            EXPECT_EQ(judgement_of(read, again).headline, headline) << seed;
        }
    }
    EXPECT_THAT(verdicts,
                AllOf(Contains(testing::StartsWith("SAFE")), Contains(testing::StartsWith("UNSAFE"))));
}

TEST_P(EveryDialect, GivesTheSameHoweverItWasSaved) {
    const Fabric written(as_told_by(dialect, random_plan(0)));
    for (const std::string& text : resaved(dialect.print(written.plan())))
        EXPECT_EQ(facts(fabric_from(text), dialect), facts(written, dialect)) << text;
}

TEST_P(EveryDialect, CutShortIsRefusedOrTrue) {
    for (unsigned seed = 0; seed < seed_count(2); ++seed) {
        const Fabric whole(as_told_by(dialect, random_plan(seed)));
        const std::string text = dialect.print(whole.plan());
        std::mt19937 random(seed);
        for (std::size_t size = 1; size < text.size(); size += 1 + random() % (text.size() / 150)) {
            warnings.clear();
            const std::optional<Fabric> read = fabric_or_refusal(text.substr(0, size));
            if (!read || read->plan().cables.empty()) continue;
            const auto lacks_adapters =
                testing::Matches(Contains(HasSubstr("--switches-only`, or truncated")));
            if (dialect.shows_any_cut && !lacks_adapters(warnings)) {
                EXPECT_EQ(wiring(*read), wiring(whole)) << text.substr(0, size);
                continue;
            }
            for (const EndpointId host : read->hosts())
                EXPECT_TRUE(whole.endpoints()[whole.endpoint_of(read->endpoints()[host].lid)].is_host())
                    << text.substr(0, size);
            // What is left at the end of a line is a file in its own right. A part of a line must not pass
            // unseen.
            const std::optional<Fabric> with_line =
                fabric_or_refusal(text.substr(0, text.find('\n', size - 1) + 1));
            const std::size_t line_start = text.rfind('\n', size - 1) + 1;
            if (with_line && text.find_first_not_of(' ', line_start) < size) {
                EXPECT_EQ(read->plan().cables.size(), with_line->plan().cables.size())
                    << text.substr(0, size);
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Formats, EveryDialect, testing::ValuesIn(kDialects),
                         [](const auto& each) { return each.param.name; });

using CutTables = FilesTest;

TEST_F(CutTables, AreRefusedOrNotCalledSafe) {
    unsigned judged = 0;
    for (unsigned seed = 0; seed < seed_count(3); ++seed) {
        const Fabric fabric(random_plan(5 * seed));
        const Tables tables = shortest_path_tables(fabric);
        ASSERT_TRUE(judgement_of(fabric, tables).passes());
        write_tables(folder.path() / "saved", fabric, tables);
        write_fdbs_file(folder.path() / "saved/opensm.fdbs", fabric, tables.unicast);
        std::mt19937 random(seed);
        for (const std::string& text :
             {folder.read("saved/opensm-lfts.dump"), folder.read("saved/opensm.fdbs"),
              ibdiagnet_fdbs(fabric, tables.unicast), ibdiagnet_far(fabric, tables.unicast, 0)}) {
            for (std::size_t size = 0; size < text.size(); size += 1 + random() % (text.size() / 200)) {
                warnings.clear();
                try {
                    const Tables read = tables_from(text.substr(0, size), fabric);
                    if (read.unicast == tables.unicast) continue;
                    ++judged;
                    EXPECT_NE(judgement_of(fabric, read).grade, Grade::Safe) << text.substr(0, size);
                    EXPECT_THAT(warnings, Contains(HasSubstr("truncated"))) << text.substr(0, size);
                } catch (const Error& error) {
                    EXPECT_THAT(error.what(), names_its_line());
                }
            }
        }
    }
    EXPECT_GT(judged, 0);
}

}  // namespace

void PrintTo(const Dialect& dialect, std::ostream* out) {
    *out << dialect.name;
}

}  // namespace ibweave
