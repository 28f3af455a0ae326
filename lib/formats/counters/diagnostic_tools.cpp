// Counters as perfquery, ibqueryerrors and ibdiagnet2.pm list them:
//
//   # Port counters: Lid 5 port 3 (CapMask: 0x1300)
//   PortXmitWait:....................12
//
//   GUID 0x2c90200000010 port 3: [PortXmitWait == 12 (12.000)] [SymbolErrorCounter == 7]
//
//   Port=3 Lid=0x0005 GUID=0x0002c90200000010 Device=54000 Port Name=leaf/U1/P3
//   port_xmit_wait=0x0000000c
#include "formats/counters/counter_draft.h"

namespace ibweave {
namespace {

bool starts_perfquery(std::string_view line) {
    Scanner text(line);
    return text.eat("# port counters:") || text.eat("# port extended counters:");
}

void read_perfquery(LineReader& lines, CounterDraft& draft) {
    SideId side = kNone;
    bool is_wide = false;
    do {
        Scanner text(lines.line());
        if (starts_perfquery(lines.line())) {
            is_wide = text.eat("# port extended");
            if (!text.seek("lid")) lines.fail("the port has no LID; run perfquery with one");
            const Lid lid = lines.need_lid(text.number());
            side = draft.port_of(
                lid, lines.need(text.seek("port") ? text.decimal() : Number(), "a port number", UINT8_MAX),
                lines);
        } else if (text.eat("#") && text.seek("lid")) {
            side = kNone;  // another attribute, with names of its own
        } else if (const std::optional<std::string_view> name = text.until(":")) {
            const std::string_view value = text.word();
            const std::size_t dots = std::min(value.find_first_not_of('.'), value.size());
            if (counter_named(*name) || (dots > 0 && side != kNone))
                draft.add_named(side, *name, is_wide, value.substr(dots), lines);
        }
    } while (lines.next());
}

bool starts_ibqueryerrors(std::string_view line) {
    Scanner text(line);
    return text.eat("## summary:") ||
           (text.eat("guid 0x") && text.hex() && text.eat("port") && text.seek(": ["));
}

// Calls take(name, value) for each "[NAME == VALUE]" that is left of the line.
template <class Take>
void for_each_bracket(Scanner text, const LineReader& lines, const Take& take) {
    while (text.seek("[")) {
        const std::optional<std::string_view> item = text.until("]");
        if (!item) lines.fail("the line is cut short; capture it again");
        Scanner parts(*item);
        const std::optional<std::string_view> name = parts.until("=");
        parts.eat("=");
        if (name) take(*name, parts.word());
    }
}

void read_ibqueryerrors(LineReader& lines, CounterDraft& draft) {
    bool has_data = false, has_errors = false, has_summary = false;
    ByCounter<std::uint64_t> limits{};
    do {
        Scanner text(lines.line());
        has_summary |= text.eat("## summary:");
        has_errors |= text.eat("errors for");
        if (text.eat("## thresholds:")) {
            for_each_bracket(text, lines, [&](std::string_view name, std::string_view value) {
                if (const auto counter = counter_named(name))
                    limits[counter->id] = Scanner(value).decimal().value_or(0);
            });
        }
        const Number guid = text.eat("guid") ? text.hex() : Number();
        if (!guid || !text.eat("port")) continue;
        const Number port = text.eat("all") ? raw(kAllPorts) : text.decimal();
        if (!port) continue;
        const SideId side = draft.port_of(Guid{*guid}, *port, lines);
        for_each_bracket(text, lines, [&](std::string_view name, std::string_view value) {
            const std::optional<NamedCounter> counter = counter_named(name);
            (counter && counter->id <= Counter::RcvData ? has_data : has_errors) |= counter.has_value();
            draft.add_named(side, name, false, value, lines);
        });
    } while (lines.next());
    // With --counters it lists data alone, and looks at no errors.
    if (has_errors || (has_summary && !has_data)) draft.listing_limits() = limits;
}

bool starts_ibdiagnet_pm(std::string_view line) {
    Scanner text(line);
    return text.eat("port =") && text.decimal() && text.eat("lid =");
}

void read_ibdiagnet_pm(LineReader& lines, CounterDraft& draft) {
    SideId side = kNone;
    do {
        Scanner text(lines.line());
        if (starts_ibdiagnet_pm(lines.line())) {
            text.eat("port =");
            const std::uint64_t port = lines.need(text.decimal(), "a port number", UINT8_MAX);
            side = draft.port_of(lines.need_guid(text.seek("guid =") ? text.hex() : Number()), port, lines);
        } else if (const std::optional<NamedCounter> counter = counter_named(text.until("=").value_or(""))) {
            draft.add(side, *counter, text.word(), lines);
        }
    } while (lines.next());
}

}  // namespace

const CounterFormat kPerfquery{starts_perfquery, read_perfquery};
const CounterFormat kIbqueryerrors{starts_ibqueryerrors, read_ibqueryerrors};
const CounterFormat kIbdiagnetPm{starts_ibdiagnet_pm, read_ibdiagnet_pm};

}  // namespace ibweave
