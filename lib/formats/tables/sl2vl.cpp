// SL2VL tables, as opensm-sl2vl.dump, as ibdmchk -d reads them, and as smpquery prints them:
//
//   Switch 0x0002c90200000010, base LID 4, "leaf-1"
//   1   2   : 0  1  2  3  4  5  6  7  0  1  2  3  4  5  6  7
//
//   0x0002c90200000010 1 2 0x01 0x23 0x45 0x67 0x01 0x23 0x45 0x67
//
//   # SL2VL table: Lid 4
//   ports: in  1, out  2: | 0| 1| 2| 3| 4| 5| 6| 7| 0| 1| 2| 3| 4| 5| 6| 7|
#include <unordered_map>

#include "fabric/names.h"
#include "formats/tables/table_formats.h"
#include "formats/text/node_text.h"

namespace ibweave {
namespace {

class Sl2VlSection : public Section {
public:
    using Section::Section;

protected:
    Sl2VlMap scan_vls(Scanner text) const {
        Sl2VlMap map;
        for (std::uint8_t sl = 0; sl < kSlCount; ++sl) {
            text.eat("|");
            map.set(Sl{sl}, static_cast<Vl>(lines_.need(text.decimal(), "a VL", raw(kDropVl))));
        }
        return map;
    }

    void enter(EndpointId id, Port in, Port out, Sl2VlMap map) {
        if (id == kNone) return;
        const Fabric& fabric = draft_.fabric;
        const Endpoint& endpoint = fabric.endpoints()[id];
        if (endpoint.kind != EndpointKind::Switch) {
            draft_.sl2vl_of(id).set_injection(id, map);
        } else if (raw(std::max(in, out)) <= fabric.switches()[endpoint.at].port_count) {
            draft_.sl2vl_of(id).set_turn(in, fabric.channel_id(endpoint.at, out), map);
        }
    }
};

bool scan_sl2vl_header(Scanner& text) {
    return (text.eat("switch") || text.eat("channel adapter") || text.eat("router")) && text.has_hex_prefix();
}

class Sl2vlDumpSection : public Sl2VlSection {
public:
    Sl2vlDumpSection(LineReader& lines, TableDraft& draft) : Sl2VlSection(lines, draft) {
        Scanner header(lines.line());
        scan_sl2vl_header(header);
        const Guid guid = lines.need_guid(header.hex());
        header.eat(", base lid");
        endpoint_ = draft.endpoint_with(guid, static_cast<Lid>(header.number().value_or(0)));
        if (endpoint_ != kNone) draft.sl2vl_of(endpoint_);
        draft.sl2vl_covers_adapters = true;
    }

    bool take(Scanner text) override {
        if (is_whole()) return false;
        if (text.eat("#")) {
            rule_count_ += text.eat("-");
            return true;
        }
        const Number in = text.decimal();
        const Number out = text.decimal();
        if (!in || !text.eat(":")) return false;
        // Most of a switch's turns have one map.
        if (last_text_.empty() || text.rest() != last_text_) {
            last_map_ = scan_vls(text);
            last_text_ = text.rest();
        }
        enter(endpoint_, lines_.need_port(in), lines_.need_port(out), last_map_);
        return true;
    }

    // The entries stand between two rules.
    bool is_whole() const override { return rule_count_ == 2; }

private:
    EndpointId endpoint_ = kNone;
    unsigned rule_count_ = 0;
    std::string last_text_;
    Sl2VlMap last_map_;
};

class SlvlSection : public Sl2VlSection {
public:
    SlvlSection(LineReader& lines, TableDraft& draft) : Sl2VlSection(lines, draft) {
        SlvlSection::take(Scanner(lines.line()));
    }

    bool take(Scanner text) override {
        if (!text.has_hex_prefix()) return false;
        // Each pair of VLs has two digits.
        const std::string_view line = lines_.line();
        if (lines_.ends_abruptly() && line.size() - line.find_last_of("xX") < 3)
            lines_.fail("the entry has no end; capture it again");
        const auto [first, last] = draft_.endpoints_of_node(lines_.need_guid(text.hex()));
        const Port in = lines_.need_port(text.decimal());
        const Port out = lines_.need_port(text.decimal());
        Sl2VlMap map;
        for (unsigned sl = 0; sl < kSlCount; sl += 2) {
            const std::uint64_t pair = lines_.need(text.hex(), "two VLs", UINT8_MAX);
            map.set(static_cast<Sl>(sl), static_cast<Vl>(pair >> 4));
            map.set(static_cast<Sl>(sl + 1), static_cast<Vl>(pair & 15));
        }
        for (auto found = first; found != last; ++found) {
            const Endpoint& endpoint = draft_.fabric.endpoints()[found->second];
            if (endpoint.kind == EndpointKind::Switch || out == endpoint.node_port || out == Port{0}) {
                enter(found->second, in, out, map);
            }
            if (endpoint.kind == EndpointKind::Switch) count_turn(endpoint.at, in, out);
        }
        return true;
    }

    // A list may leave turns on VL0, but not just at its end.
    bool is_whole() const override { return !earlier_were_full_ || turns_left_ <= 0; }

private:
    void count_turn(SwitchId at, Port in, Port out) {
        const std::span<const Channel> ports = draft_.fabric.ports(at);
        const auto is_cabled = [](const Channel& channel) { return channel.cable != kNone; };
        if (at != at_) {
            earlier_were_full_ = at_ != kNone && turns_left_ <= 0;
            const std::ptrdiff_t cabled = std::count_if(ports.begin(), ports.end(), is_cabled);
            turns_left_ = cabled * (cabled - 1);
            at_ = at;
        }
        turns_left_ -= in != out && raw(std::max(in, out)) < ports.size() && is_cabled(ports[raw(in)]) &&
                       is_cabled(ports[raw(out)]);
    }

    SwitchId at_ = kNone;
    std::ptrdiff_t turns_left_ = 0;  // between the cables of that switch
    bool earlier_were_full_ = false;
};

class Sl2vlQuerySection : public Sl2VlSection {
public:
    Sl2vlQuerySection(LineReader& lines, TableDraft& draft) : Sl2VlSection(lines, draft) {
        Scanner header(lines.line());
        header.seek(":");
        endpoint_ = scan_queried_port(header, lines, draft);
    }

    bool take(Scanner text) override {
        if (!text.eat("ports: in")) return text.eat("# sl:");
        const Port in = lines_.need_port(text.decimal());
        text.eat(", out");
        const Port out = lines_.need_port(text.decimal());
        text.eat(":");
        if (lines_.ends_abruptly() && !text.rest().ends_with('|'))
            lines_.fail("the entry has no end; capture it again");
        enter(endpoint_, in, out, scan_vls(text));
        return true;
    }

private:
    EndpointId endpoint_ = kNone;
};

// Calls visit(in, out, map) for each turn of a switch into a cable or its own port 0, or for an adapter's one
// map.
template <class Visit>
void for_each_sl2vl_map(const Fabric& fabric, const Sl2VlTables& sl2vl, EndpointId id, const Visit& visit) {
    const Endpoint& endpoint = fabric.endpoints()[id];
    if (endpoint.kind != EndpointKind::Switch) return visit(0, 0, sl2vl.injection(id));
    for (const Channel& out : fabric.ports(endpoint.at)) {
        if (out.cable == kNone && out.port != Port{0}) continue;
        for (const Channel& in : fabric.ports(endpoint.at)) {
            visit(raw(in.port), raw(out.port), sl2vl.turn(in.port, fabric.channel_id(endpoint.at, out.port)));
        }
    }
}

// Formats each distinct map once: a large fabric has millions of turns, but few maps.
class Sl2VlTexts {
public:
    explicit Sl2VlTexts(std::string (*vl_text)(unsigned sl, unsigned vl)) : vl_text_(vl_text) {}

    const std::string& of(Sl2VlMap map) {
        std::string& text = texts_[map.packed()];
        if (!text.empty()) return text;
        for (std::uint8_t sl = 0; sl < kSlCount; ++sl) text += vl_text_(sl, raw(map.vl(Sl{sl})));
        return text += '\n';
    }

private:
    std::string (*vl_text_)(unsigned, unsigned);
    std::unordered_map<std::uint64_t, std::string> texts_;
};

}  // namespace

bool starts_sl2vl_dump(Scanner text) {
    return scan_sl2vl_header(text) && text.hex() && text.eat(", base lid");
}

SectionPointer open_sl2vl_dump(LineReader& lines, TableDraft& draft) {
    return std::make_unique<Sl2vlDumpSection>(lines, draft);
}

bool starts_slvl(Scanner text) {
    return text.has_hex_prefix() && text.hex() && text.decimal() && text.decimal() && text.has_hex_prefix();
}

SectionPointer open_slvl(LineReader& lines, TableDraft& draft) {
    return std::make_unique<SlvlSection>(lines, draft);
}

bool starts_sl2vl_query(Scanner text) {
    return text.eat("# sl2vl table:");
}

SectionPointer open_sl2vl_query(LineReader& lines, TableDraft& draft) {
    return std::make_unique<Sl2vlQuerySection>(lines, draft);
}

void write_sl2vl_dump(OutputFile& file, const Fabric& fabric, const Sl2VlTables& sl2vl) {
    const std::string rule = '#' + std::string(56, '-') + '\n';
    Sl2VlTexts texts([](unsigned, unsigned vl) { return fmt::format(" {:<2}", vl); });
    for (EndpointId id{0}; id < fabric.endpoints().size(); ++id) {
        const Node& node = fabric.endpoint_node(id);
        file.write(fmt::format(
            "{} {}, base LID {}, \"{}\"\n#in out : 0  1  2  3  4  5  6  7  8  9  10 11 12 13 14 15\n{}",
            kind_name(node.kind), guid_text(fabric.endpoints()[id].guid), raw(fabric.endpoints()[id].lid),
            one_line_description(node), rule));
        for_each_sl2vl_map(fabric, sl2vl, id, [&](unsigned in, unsigned out, Sl2VlMap map) {
            file.write(fmt::format("{:<3} {:<3} :", in, out));
            file.write(texts.of(map));
        });
        file.write(rule + '\n');
    }
}

void write_slvl(OutputFile& file, const Fabric& fabric, const Sl2VlTables& sl2vl) {
    Sl2VlTexts texts(
        [](unsigned sl, unsigned vl) { return fmt::format("{}{:x}", sl % 2 == 0 ? " 0x" : "", vl); });
    for (EndpointId id{0}; id < fabric.endpoints().size(); ++id) {
        const std::string guid = guid_text(fabric.endpoint_node(id).guid);
        const unsigned adapter_port = raw(fabric.endpoints()[id].node_port);
        for_each_sl2vl_map(fabric, sl2vl, id, [&](unsigned in, unsigned out, Sl2VlMap map) {
            file.write(guid);
            file.write(fmt::format(" {} {}", in, adapter_port == 0 ? out : adapter_port));
            file.write(texts.of(map));
        });
    }
}

}  // namespace ibweave
