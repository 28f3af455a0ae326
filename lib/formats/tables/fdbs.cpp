// opensm.fdbs and ibdiagnet.fdbs. They give no port GUIDs, and nothing marks the end of a table.
//
//   dump_ucast_routes: Switch 0x0002c90200000010
//   LID    : Port : Hops : Optimal
//   0x0009 : 001  : 01   : yes
//
// ibdiagnet2 puts "PLFT_NUM: 0" above the columns' names, and a higher number above a private LFT.
#include "fabric/names.h"
#include "formats/tables/table_formats.h"
#include "graph/distances.h"

namespace ibweave {
namespace {

bool scan_fdbs_header(Scanner& text) {
    text.eat("__");
    text.eat("osm_ucast_mgr_");
    return text.eat("dump_ucast_routes: switch");
}

class FdbsSection : public Section {
public:
    FdbsSection(LineReader& lines, TableDraft& draft)
        : Section(lines, draft), earlier_top_(draft.highest_listed_lid) {
        Scanner header(lines.line());
        scan_fdbs_header(header);
        if (lines.ends_abruptly()) lines.fail("the table has no entries; capture it again");
        guid_ = lines.need_guid(header.hex());
    }

    bool take(Scanner text) override {
        if (!text.has_hex_prefix()) return take_other(text);
        if (table_ == nullptr) table_ = &draft_.begin_table(lines_, guid_);
        const Lid lid = lines_.need_lid(text.hex());
        text.eat(":");
        last_lid_ = raw(lid);
        if (!is_private_) draft_.highest_listed_lid = std::max(draft_.highest_listed_lid, last_lid_);
        if (text.eat("unreachable")) return true;
        const auto port = static_cast<Port>(lines_.need(text.decimal(), "a port number", raw(kNoPort)));
        if (lines_.ends_abruptly() && text.done()) lines_.fail("the entry has no end; capture it again");
        draft_.enter(lines_, *table_, lid, port);
        return true;
    }

    // Every table lists the same LIDs, reachable or not.
    bool is_whole() const override { return is_private_ || is_closed_ || last_lid_ >= earlier_top_; }

private:
    bool take_other(Scanner text) {
        is_closed_ = is_closed_ || is_closing_comment(text);
        if (!text.eat("plft_num:")) return false;
        const std::uint64_t number = lines_.need(text.number(), "the number of a private LFT", UINT8_MAX);
        is_private_ = number > 0;
        table_ = is_private_ ? &draft_.scratch_table() : nullptr;
        if (is_private_) draft_.pass_over_private_table(lines_, guid_, number);
        lines_.skip();
        return true;
    }

    Guid guid_{};
    bool is_private_ = false;
    bool is_closed_ = false;
    std::vector<Port>* table_ = nullptr;
    unsigned earlier_top_;
    unsigned last_lid_ = 0;
};

constexpr unsigned kUnknownHops = Distances::kUnreachable;

class FdbsWriter {
public:
    explicit FdbsWriter(const Fabric& fabric)
        : fabric_(fabric), distances_(Distances::hops(SwitchGraph::cabled(fabric), Workers(0))) {}

    // The Hops and Optimal columns, which as in OpenSM are about the shortest path through that port.
    void append_entry(std::string& text, SwitchId at, Port port, const Endpoint* target) const {
        char line[] = "000  : 00   : yes\n";
        put_digits(line, 3, raw(port));
        const unsigned hops = target == nullptr ? kUnknownHops : hops_through(at, port, *target);
        if (hops >= kUnknownHops) {
            text.append(line, 7).append("HOPS UNKNOWN\n");
            return;
        }
        const unsigned last_cable = target->kind == EndpointKind::Switch ? 0 : 1;
        const unsigned fewest = hops_between(at, target->at);
        put_digits(line + 7, 2, hops + last_cable);
        if (hops == fewest) {
            text.append(line, sizeof line - 1);
            return;
        }
        unsigned best = 0;
        while (hops_through(at, static_cast<Port>(best), *target) != fewest) ++best;
        text.append(line, 14).append(
            fmt::format("No {} hop path possible via port {}!\n", fewest + last_cable, best));
    }

private:
    unsigned hops_between(SwitchId from, SwitchId to) const {
        const unsigned hops = distances_.from(from)[to];
        return hops <= kMaxHops ? hops : kUnknownHops;
    }

    // Cables between switches only.
    unsigned hops_through(SwitchId at, Port port, const Endpoint& target) const {
        if (at == target.at && port == target.switch_port) return 0;
        if (raw(port) > fabric_.switches()[at].port_count || hops_between(at, target.at) == kUnknownHops)
            return kUnknownHops;
        const SwitchId next = fabric_.channel(at, port).to;
        return next == kNone ? kUnknownHops : hops_between(next, target.at) + 1;
    }

    const Fabric& fabric_;
    Distances distances_;
};

}  // namespace

bool starts_fdbs(Scanner text) {
    return scan_fdbs_header(text);
}

SectionPointer open_fdbs(LineReader& lines, TableDraft& draft) {
    return std::make_unique<FdbsSection>(lines, draft);
}

void write_fdbs(OutputFile& file, const Fabric& fabric, const ForwardingTables& unicast) {
    const FdbsWriter writer(fabric);
    std::vector<std::string> starts;
    for (unsigned lid = 0; lid <= raw(fabric.top_lid()); ++lid)
        starts.push_back(fmt::format("0x{:04X} : ", lid));
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
        std::string text = fmt::format("dump_ucast_routes: Switch {}\nLID    : Port : Hops : Optimal\n",
                                       guid_text(fabric.switches()[at].guid));
        for (unsigned lid = 1; lid < starts.size(); ++lid) {
            text += starts[lid];
            const Port port = unicast.port(at, static_cast<Lid>(lid));
            const EndpointId target = fabric.endpoint_of(static_cast<Lid>(lid));
            if (port == kNoPort) {
                text += "UNREACHABLE\n";
            } else {
                writer.append_entry(text, at, port, target == kNone ? nullptr : &fabric.endpoints()[target]);
            }
        }
        file.write(text);
    }
}

}  // namespace ibweave
