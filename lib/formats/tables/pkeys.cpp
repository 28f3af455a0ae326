// The members of each partition, as ibdiagnet's .pkey file and `dump` list them. "Part" is a limited member.
//
//   GROUP PKey:0x0010 Hosts:2
//      Full node07/U1/P1 lid=0x0009 guid=0x0002c90300000071 dev=4123
//      Part node08/U1/P1 lid=0x000a guid=0x0002c90300000081 dev=4123

#include "fabric/names.h"
#include "formats/tables/table_formats.h"

namespace ibweave {
namespace {

class PKeySection : public Section {
public:
    PKeySection(LineReader& lines, TableDraft& draft) : Section(lines, draft) {
        Scanner header(lines.line());
        header.seek("pkey :");
        key_ = lines.need(header.hex(), "a P_Key", UINT16_MAX) & raw(kDefaultPKey);
        if (header.eat("hosts :")) stated_count_ = header.decimal().value_or(0);
        if (!draft.partitions) draft.partitions = std::make_shared<Partitions>(draft.fabric);
    }

    bool take(Scanner text) override {
        const bool is_full = text.eat("full") || text.eat("both");
        if (!is_full && !text.eat("part") && !text.eat("limited")) return false;
        // A description may hold the same words, so the last count.
        Number lid, guid;
        for (Scanner ahead = text; ahead.seek("lid =");) lid = ahead.number();
        for (Scanner ahead = text; ahead.seek("guid =");) guid = ahead.hex();
        const EndpointId port = port_with(lines_.need_guid(guid), lid);
        ++count_;
        if (port != kNone && draft_.fabric.endpoints()[port].kind != EndpointKind::Switch)
            draft_.partitions->add(port, is_full ? key_ | ~raw(kDefaultPKey) : key_);
        return true;
    }

    bool is_whole() const override { return count_ >= stated_count_; }

private:
    EndpointId port_with(Guid guid, Number lid) const {
        const Lid own = static_cast<Lid>(std::min<std::uint64_t>(lid.value_or(0), UINT16_MAX));
        if (const EndpointId id = draft_.endpoint_with(guid, own); id != kNone) return id;
        const EndpointId id = draft_.fabric.endpoint_of(own);
        return id != kNone && draft_.fabric.endpoint_node(id).guid == guid ? id : EndpointId(kNone);
    }

    std::uint16_t key_ = 0;
    std::uint64_t stated_count_ = 0, count_ = 0;
};

}  // namespace

bool starts_pkeys(Scanner text) {
    return text.eat("group pkey :");
}

SectionPointer open_pkeys(LineReader& lines, TableDraft& draft) {
    return std::make_unique<PKeySection>(lines, draft);
}

void write_pkeys(OutputFile& file, const Fabric& fabric, const Partitions& partitions) {
    std::map<PKey, std::vector<std::string>> members;
    for (EndpointId id{0}; id < partitions.of.size(); ++id) {
        const Endpoint& port = fabric.endpoints()[id];
        for (const auto& [key, membership] : partitions.of[id]) {
            members[key].push_back(fmt::format("   {} lid=0x{:04x} guid={}\n",
                                               membership == Membership::Full ? "Full" : "Part",
                                               raw(port.lid), guid_text(port.guid)));
        }
    }
    for (const auto& [key, lines] : members)
        file.write(
            fmt::format("GROUP PKey:{} Hosts:{}\n{}", pkey_text(key), lines.size(), fmt::join(lines, "")));
}

}  // namespace ibweave
