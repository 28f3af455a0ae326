// Multicast tables, as opensm.mcfdbs and as `ibroute -M` and `dump_fts -M` print them:
//
//   Switch 0x0002c90200000010
//   LID    : Out Port(s)
//   0xC000 : 0x001  0x004
//
//   Multicast mlids [0xc000-0xc3ff] of switch Lid 4 guid 0x0002c90200000010 (leaf-1):
//        Ports: 0 1 2 3 4
//   0xc000        x     x
#include "fabric/names.h"
#include "formats/tables/table_formats.h"

namespace ibweave {
namespace {

Lid scan_group(Scanner& text, const LineReader& lines) {
    const std::uint64_t lid = lines.need(text.hex(), "a multicast LID", UINT16_MAX);
    if (lid < kFirstMulticastLid)
        lines.fail("{:#x} is not a multicast LID, which start at 0xc000; correct the line", lid);
    return static_cast<Lid>(lid);
}

class MulticastSection : public Section {
public:
    MulticastSection(LineReader& lines, TableDraft& draft, std::string_view before_guid)
        : Section(lines, draft) {
        Scanner header(lines.line());
        draft.has_multicast = true;
        header.seek(before_guid);
        at_ = draft.fabric.find_switch(lines.need_guid(header.hex()));
    }

protected:
    SwitchId at_ = kNone;
};

class McfdbsSection : public MulticastSection {
public:
    using MulticastSection::MulticastSection;

    bool take(Scanner text) override {
        if (!text.has_hex_prefix()) return false;
        const Lid group = scan_group(text, lines_);
        text.eat(":");
        has_entries_ = true;
        // OpenSM writes each port as three digits.
        const std::string_view line = lines_.line();
        if (lines_.ends_abruptly() && (text.done() || line.size() - line.find_last_of("xX") < 4)) {
            lines_.fail("the entry has no end; capture it again");
        }
        while (!text.done()) draft_.add_multicast(lines_, at_, group, raw(lines_.need_port(text.hex())));
        return true;
    }

    // ibdiagnet also lists the switches that have no entries.
    bool is_whole() const override { return has_entries_ || !lines_.ends_abruptly(); }

private:
    bool has_entries_ = false;
};

class MftSection : public MulticastSection {
public:
    using MulticastSection::MulticastSection;

    bool take(Scanner text) override {
        if (has_ended_) return false;
        if (!text.has_hex_prefix()) {
            has_ended_ = text.decimal() && text.seek("mlids dumped");
            return has_ended_;
        }
        const Lid group = scan_group(text, lines_);
        if (text.done() || Scanner(text).eat("x")) {
            take_marks(group, lines_.line().size() - text.rest().size());
        } else {
            take_masks(group, text.rest());
        }
        return true;
    }

    bool is_whole() const override { return has_ended_; }

private:
    void take_marks(Lid group, std::size_t first) {
        constexpr std::size_t kPortZeroColumn = 12;
        const std::string_view line = lines_.line();
        for (std::size_t column = first; column < line.size(); ++column) {
            if (line[column] == ' ') continue;
            if ((line[column] | ' ') != 'x' || column < kPortZeroColumn || column % 2 != 0) {
                lines_.fail(
                    "the marks are not in their ports' columns; save the output with its spaces unchanged");
            }
            draft_.add_multicast(lines_, at_, group, (column - kPortZeroColumn) / 2);
        }
    }

    // With -n: four digits for each 16 ports.
    void take_masks(Lid group, std::string_view digits) {
        for (std::size_t at = 0; at < digits.size(); at += 4) {
            const std::uint64_t mask =
                lines_.need(Scanner(digits.substr(at, 4)).hex(), "a port mask", UINT16_MAX);
            for (unsigned bit = 0; bit < 16; ++bit) {
                if ((mask >> bit & 1) != 0) draft_.add_multicast(lines_, at_, group, at * 4 + bit);
            }
        }
    }

    bool has_ended_ = false;
};

}  // namespace

bool starts_mcfdbs(Scanner text) {
    return text.eat("switch") && text.has_hex_prefix() && text.hex() && text.done();
}

SectionPointer open_mcfdbs(LineReader& lines, TableDraft& draft) {
    return std::make_unique<McfdbsSection>(lines, draft, "switch");
}

bool starts_mfts(Scanner text) {
    return text.eat("multicast mlids [");
}

SectionPointer open_mfts(LineReader& lines, TableDraft& draft) {
    return std::make_unique<MftSection>(lines, draft, "guid");
}

void write_mcfdbs(OutputFile& file, const Fabric& fabric, const MulticastTables& multicast) {
    std::map<SwitchId, std::map<Lid, std::string>> entries;
    for (const auto& [group, channels] : multicast) {
        for (const ChannelId id : channels) {
            const Channel& channel = fabric.channels()[id];
            entries[channel.from][group] += fmt::format(" 0x{:03X} ", raw(channel.port));
        }
    }
    for (const auto& [at, groups] : entries) {
        file.write(fmt::format("\nSwitch {}\nLID    : Out Port(s)\n", guid_text(fabric.switches()[at].guid)));
        for (const auto& [group, ports] : groups)
            file.write(fmt::format("0x{:04X} :{}\n", raw(group), ports));
    }
}

}  // namespace ibweave
