// opensm-lfts.dump, and what ibroute and dump_fts print:
//
//   Unicast lids [0-9] of switch Lid 4 guid 0x0002c90200000010 ('leaf-1'):
//   0x0009 001 # Channel Adapter portguid 0x0002c90300000071: 'node07 HCA-1'
//   9 lids dumped
#include "fabric/names.h"
#include "formats/tables/table_formats.h"
#include "formats/text/node_text.h"

namespace ibweave {
namespace {

Guid scan_entry_owner(Scanner remark) {
    return Guid{remark.seek("portguid") ? remark.hex().value_or(0) : 0};
}

// An entry's line begins "0x0009 001 " as OpenSM and the tools write it.
constexpr std::size_t kLidColumn = 2, kPortColumn = 7, kRemarkColumn = 11;

// Above any LID and port if some byte is no digit.
template <std::size_t Count, unsigned Base>
std::uint64_t number_in_columns(const char* digits) {
    std::uint64_t value = 0;
    bool is_number = true;
    for (std::size_t i = 0; i < Count; ++i) {
        const unsigned digit = kDigitValues[static_cast<unsigned char>(digits[i])];
        is_number &= digit < Base;
        value = value * Base + digit;
    }
    return is_number ? value : UINT64_MAX;
}

class LftSection : public Section {
public:
    LftSection(LineReader& lines, TableDraft& draft) : Section(lines, draft) {
        Scanner header(lines.line());
        header.seek("unicast lids [");
        header.seek("-");
        top_lid_ = lines.need(header.number(), "the range of LIDs", UINT16_MAX);
        is_from_a_tool_ =
            Scanner(header).eat("] of switch lid") || Scanner(header).eat("] of switch dr path");
        header.seek("guid");
        const Guid guid = lines.need_guid(header.hex());
        if (lines.ends_abruptly()) lines.fail("the table has no entries; capture it again");
        is_first_ = std::exchange(draft.last_lft_file, lines.name()) != lines.name();
        table_ = &draft.begin_table(lines, guid);
    }

    bool take(Scanner text) override {
        if (has_ended_) return false;
        if (!text.has_hex_prefix()) return take_trailer(text);
        if (lines_.ends_abruptly()) lines_.fail("the table has no end; capture it again");
        last_lid_ = lines_.need_lid(text.hex());
        const auto port = static_cast<Port>(lines_.need(text.decimal(), "a port number", raw(kNoPort)));
        ++entry_count_;
        if (raw(last_lid_) >= draft_.owner_remarks.size()) draft_.owner_remarks.resize(raw(last_lid_) + 1);
        // Every table repeats the same remarks, and comparing one costs less than scanning it.
        if (text.rest() == draft_.owner_remarks[raw(last_lid_)] || note_owner(text)) {
            draft_.enter(lines_, *table_, last_lid_, port);
        }
        take_familiar_entries();
        return true;
    }

    // ibroute can fail after the last entry, when it asks for one block too many. Scripts write no last line
    // at all, and OpenSM needs none.
    bool is_whole() const override {
        return has_ended_ || raw(last_lid_) == top_lid_ ||
               (!draft_.has_lft_trailers && !(is_from_a_tool_ && is_first_ && lines_.line().empty()));
    }

private:
    // The next line, if it has the usual columns and the remark of an earlier table. Nearly all of a large
    // file is such lines, and they need neither a search for their end nor a scan.
    bool take_familiar_entry() {
        const std::string_view text = lines_.ahead();
        if (text.size() <= kRemarkColumn || !text.starts_with("0x") || text[kPortColumn - 1] != ' ' ||
            text[kRemarkColumn - 1] != ' ')
            return false;
        const std::uint64_t lid = number_in_columns<4, 16>(&text[kLidColumn]),
                            port = number_in_columns<3, 10>(&text[kPortColumn]);
        if (lid >= draft_.owner_remarks.size() || port > raw(kNoPort)) return false;
        const std::string_view remark = draft_.owner_remarks[lid];
        const std::size_t size = kRemarkColumn + remark.size();
        if (size >= text.size() || text[size] != '\n' || text.substr(kRemarkColumn, remark.size()) != remark)
            return false;
        lines_.next_of_size(size);
        last_lid_ = static_cast<Lid>(lid);
        ++entry_count_;
        draft_.enter(lines_, *table_, last_lid_, static_cast<Port>(port));
        return true;
    }

    // Flattened, since in a unity build the compiler stops inlining even the calls of std::string_view.
    [[gnu::flatten]] void take_familiar_entries() {
        while (take_familiar_entry()) {
        }
    }

    bool note_owner(Scanner remark) {
        const Guid guid = scan_entry_owner(remark);
        if (guid == Guid{}) return true;
        const Guid owner = draft_.owners.emplace(raw(last_lid_), guid).first->second;
        if (owner == guid) {
            draft_.owner_remarks[raw(last_lid_)] = remark.rest().substr(0, kLongestRemark);
            return true;
        }
        if (!has_conflict_) {
            lines_.warn("LID {} is given to {} here, but to {} earlier; such entries are left out",
                        raw(last_lid_), guid_text(guid), guid_text(owner));
        }
        has_conflict_ = true;
        lines_.skip();
        return false;
    }

    bool take_trailer(Scanner text) {
        const Number count = text.decimal();
        const bool counts_entries = text.eat("valid");
        if (!count || !text.eat("lids dumped")) return false;
        if (counts_entries && *count != entry_count_) {
            lines_.warn("the table should have {} entries, but has {}", *count, entry_count_);
        }
        has_ended_ = draft_.has_lft_trailers = true;
        return true;
    }

    static constexpr std::size_t kLongestRemark = 160;
    std::vector<Port>* table_ = nullptr;
    unsigned top_lid_ = 0;
    Lid last_lid_ = kNoLid;
    std::uint64_t entry_count_ = 0;
    bool has_conflict_ = false;
    bool has_ended_ = false;
    // A file that ends in its first table has shown no last line yet, and only its heading tells.
    bool is_from_a_tool_ = false, is_first_ = false;
};

// Each LID's line, with 000 for the port.
std::vector<std::string> lft_line_patterns(const Fabric& fabric) {
    std::vector<std::string> patterns;
    for (unsigned lid = 0; lid <= raw(fabric.top_lid()); ++lid) {
        const EndpointId id = fabric.endpoint_of(static_cast<Lid>(lid));
        if (id == kNone) {
            patterns.push_back(fmt::format("0x{:04x} 000 # unknown node and type\n", lid));
            continue;
        }
        const Node& node = fabric.endpoint_node(id);
        patterns.push_back(fmt::format("0x{:04x} 000 # {} portguid {}: '{}'\n", lid, kind_name(node.kind),
                                       guid_text(fabric.endpoints()[id].guid), one_line_description(node)));
    }
    return patterns;
}

}  // namespace

bool starts_lfts(Scanner text) {
    return text.eat("unicast lids [");
}

SectionPointer open_lfts(LineReader& lines, TableDraft& draft) {
    return std::make_unique<LftSection>(lines, draft);
}

std::map<Guid, std::vector<Lid>> lids_in_first_table(const std::filesystem::path& file) {
    std::map<Guid, std::vector<Lid>> lids;
    Warnings ignored;
    LineReader lines(file, kTablesLimits, ignored);
    for (unsigned tables = 0; tables < 2 && lines.number() < 2 * kMaxUnicastLid && lines.next();) {
        Scanner text(lines.line());
        tables += starts_lfts(text);
        if (tables != 1 || !text.has_hex_prefix()) continue;
        const auto lid = static_cast<Lid>(text.hex().value_or(0));
        lids[scan_entry_owner(text)].push_back(lid);
    }
    return lids;
}

void write_lfts(OutputFile& file, const Fabric& fabric, const ForwardingTables& unicast) {
    const std::vector<std::string> patterns = lft_line_patterns(fabric);
    const unsigned top = raw(fabric.top_lid());
    std::string entries;
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
        entries.clear();
        for (unsigned lid = 1; lid <= top; ++lid) {
            const Port port = unicast.port(at, static_cast<Lid>(lid));
            if (port == kNoPort) continue;
            entries += patterns[lid];
            put_digits(&entries[entries.size() - patterns[lid].size() + kPortColumn], 3, raw(port));
        }
        const Switch& own = fabric.switches()[at];
        file.write(fmt::format("Unicast lids [0-{}] of switch Lid {} guid {} ('{}'):\n", top,
                               raw(fabric.endpoints()[own.self].lid), guid_text(own.guid),
                               one_line_description(fabric.switch_node(at))));
        file.write(entries);
        file.write(fmt::format("{} lids dumped\n", top));
    }
}

}  // namespace ibweave
