// ibdiagnet2.far: the adaptive routing tables. Each LID has a static port, which is the LFT's. Unless its
// state is Static, the switch may also take any port of its group. A group has a row for each subgroup.
//
//   File version: 2
//   Switch 0x0002c90200000010
//   Groups Definition:
//   Group   Sub Group  WHBF  Ports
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
    FarSection(LineReader& lines, TableDraft& draft) : Section(lines, draft) {
        draft.tells_adaptivity = true;
    }

    bool take(Scanner text) override {
        if (text.has_hex_prefix()) return part_ == Part::Lft && take_entry(text);
        if (part_ == Part::Groups && Scanner(text).decimal()) return take_group_row(text);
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

    struct Group {
        std::set<Port> ports;
        bool is_legible = true;
        std::optional<GroupDraft::Choice> choice;  // from its first use
    };

    void begin_switch(Guid guid) {
        end();
        if (!is_private_) earlier_top_ = std::max(earlier_top_, last_lid_);
        guid_ = guid;
        switch_ = draft_.fabric.find_switch(guid);
        groups_.clear();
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
        const bool is_spare = is_private_ || (has_earlier_tables_ &&
                                              (switch_ == kNone || !draft_.table_origins[switch_].empty()));
        return *(table_ = is_spare ? &draft_.scratch_table() : &draft_.begin_table(lines_, guid_));
    }

    // A row in another layout leaves its group unknown.
    bool take_group_row(Scanner text) {
        if (++group_rows_ > kMostGroupRows) return false;
        Group& group = groups_[text.decimal().value()];
        const bool has_subgroup_and_weight = text.decimal() && text.decimal();
        for (Number port; (port = text.decimal()); text.eat(",")) {
            if (*port > kMaxPorts) group.is_legible = false;
            group.ports.insert(static_cast<Port>(*port));
        }
        group.is_legible = group.is_legible && has_subgroup_and_weight && text.done();
        return true;
    }

    GroupDraft::Choice choice_in(Scanner text) {
        text.eat(":");
        const Number number = text.only(&Scanner::decimal);
        const auto found = number && !lines_.ends_abruptly() ? groups_.find(*number) : groups_.end();
        if (found == groups_.end() || !found->second.is_legible) return GroupDraft::kUnknown;
        Group& group = found->second;
        if (!group.choice) group.choice = draft_.groups.choice_of(group.ports);
        return *group.choice;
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
        const bool has_choice = !is_static && port != kNoPort;
        adapts_ = adapts_ || has_choice;
        if (switch_ != kNone && !is_private_)
            draft_.groups.enter(switch_, lid, has_choice ? choice_in(text) : GroupDraft::kStatic);
        has_entries_ = true;
        draft_.enter(lines_, table(), lid, port);
        return true;
    }

    static constexpr unsigned kMostGroupRows = 65536;
    const bool has_earlier_tables_ = draft_.has_any_table();
    Part part_ = Part::Heading;
    Guid guid_{};
    SwitchId switch_ = kNone;
    std::map<std::uint64_t, Group> groups_;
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
