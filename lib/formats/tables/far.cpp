// ibdiagnet2.far: the adaptive routing tables. We take each LID's static port, which is the LFT's, and note
// the switches that may leave it for another of a group.
//
//   File version: 2
//   Switch 0x0002c90200000010
//   Groups Definition:
//   1       0          0     3,4,
//   LFT Definition:
//   PLFT_NUM: 0, top: 0x0009
//   LID     Static Port  Lid State  Group
//   0x0009  3            Free       1
#include "formats/tables/table_formats.h"

namespace ibweave {
namespace {

// One section holds all the switches, since each starts like a multicast table.
class FarSection : public Section {
public:
    FarSection(LineReader& lines, TableDraft& draft) : Section(lines, draft) {}

    bool take(Scanner text) override {
        if (text.has_hex_prefix()) return part_ == Part::Lft && take_entry(text);
        if (part_ == Part::Groups && Scanner(text).decimal()) return ++group_rows_ <= kMostGroupRows;
        if (text.eat("dump_ar: switch") || text.eat("switch")) {
            if (!text.has_hex_prefix()) return false;
            begin_switch(lines_.need_guid(text.hex()));
        } else if (part_ != Part::Heading && text.eat("groups definition")) {
            part_ = Part::Groups;
        } else if (part_ != Part::Heading && text.eat("lft definition")) {
            part_ = Part::Lft;
        } else if (part_ == Part::Lft && text.eat("plft_num:")) {
            begin_lft(text);
        } else {
            is_closed_ = is_closed_ || is_closing_comment(text);
            return false;
        }
        lines_.skip();
        return true;
    }

    // Tables end at the LID that they state, or else at the one where the others do.
    bool is_whole() const override {
        if (part_ == Part::Heading || is_closed_ || is_private_) return true;
        if (earlier_top_ == 0) return last_lid_ >= stated_top_.value_or(0);
        return last_lid_ >= std::min<std::uint64_t>(stated_top_.value_or(earlier_top_), earlier_top_);
    }

    void end() override {
        // With no entry to show otherwise, its being listed is what tells.
        if (part_ != Part::Heading && (adapts_ || !has_entries_)) draft_.note_adaptive(guid_);
    }

private:
    enum class Part { Heading, Settings, Groups, Lft };

    void begin_switch(Guid guid) {
        end();
        if (!is_private_) earlier_top_ = std::max(earlier_top_, last_lid_);
        guid_ = guid;
        part_ = Part::Settings;
        table_ = nullptr;
        stated_top_.reset();
        last_lid_ = group_rows_ = 0;
        adapts_ = has_entries_ = is_private_ = false;
    }

    void begin_lft(Scanner text) {
        const std::uint64_t number = lines_.need(text.number(), "the number of a private LFT", UINT8_MAX);
        if (text.seek("top:")) stated_top_ = lines_.need(text.hex(), "the top LID", UINT16_MAX);
        is_private_ = number > 0;
        table_ = nullptr;
        if (is_private_) draft_.pass_over_private_table(lines_, guid_, number);
    }

    // An .fdbs file that was read first has the same ports.
    std::vector<Port>& table() {
        if (table_ != nullptr) return *table_;
        const SwitchId id = draft_.fabric.find_switch(guid_);
        const bool is_spare =
            is_private_ || (has_earlier_tables_ && (id == kNone || !draft_.table_origins[id].empty()));
        return *(table_ = is_spare ? &draft_.scratch_table() : &draft_.begin_table(lines_, guid_));
    }

    bool take_entry(Scanner text) {
        const Lid lid = lines_.need_lid(text.hex());
        last_lid_ = raw(lid);
        text.eat(":");
        if (text.eat("unreachable")) return true;
        const auto port = static_cast<Port>(lines_.need(text.decimal(), "a port number", raw(kNoPort)));
        text.eat(":");
        const bool is_static = text.eat("static");
        if (!is_static) text.word();
        if (lines_.ends_abruptly() && text.done()) lines_.fail("the entry has no end; capture it again");
        adapts_ = adapts_ || (!is_static && port != kNoPort);
        has_entries_ = true;
        draft_.enter(lines_, table(), lid, port);
        return true;
    }

    static constexpr unsigned kMostGroupRows = 65536;
    const bool has_earlier_tables_ = draft_.has_any_table();
    Part part_ = Part::Heading;
    Guid guid_{};
    std::vector<Port>* table_ = nullptr;
    unsigned group_rows_ = 0;
    unsigned last_lid_ = 0;
    Number stated_top_;
    unsigned earlier_top_ = 0;
    bool adapts_ = false;
    bool has_entries_ = false;
    bool is_private_ = false;
    bool is_closed_ = false;
};

}  // namespace

bool starts_far(Scanner text) {
    return text.eat("file version:");
}

SectionPointer open_far(LineReader& lines, TableDraft& draft) {
    return std::make_unique<FarSection>(lines, draft);
}

}  // namespace ibweave
