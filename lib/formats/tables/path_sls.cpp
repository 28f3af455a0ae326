// Path SLs as `ibdmchk -c` reads them: the source's node GUID, the destination's LID and the SL. For an
// adapter with several ports we add the port in a comment, which ibdmchk passes over.
//
//   0x0002c90300000070 12 3 # port 2
#include "fabric/names.h"
#include "formats/tables/table_formats.h"

namespace ibweave {
namespace {

class PathSlSection : public Section {
public:
    PathSlSection(LineReader& lines, TableDraft& draft) : Section(lines, draft) {
        draft.path_sls.resize(draft.fabric.endpoints().size());
        PathSlSection::take(Scanner(lines.line()));
    }

    bool take(Scanner text) override {
        if (!text.has_hex_prefix()) return false;
        // A source has a line for every LID, and comparing its GUID costs less than scanning it.
        if (source_text_.empty() || !text.rest().starts_with(source_text_)) {
            const std::string_view line = text.rest();
            sources_ = draft_.endpoints_of_node(lines_.need_guid(text.hex()));
            source_text_ = line.substr(0, text.done() ? 0 : line.size() - text.rest().size());
        } else {
            text = Scanner(text.rest().substr(source_text_.size()));
        }
        const unsigned lid = raw(lines_.need_lid(text.decimal()));
        const auto sl = static_cast<Sl>(lines_.need(text.decimal(), "an SL", kSlCount - 1));
        const Number port = text.eat("# port") ? text.decimal() : std::nullopt;
        for (auto found = sources_.first; found != sources_.second; ++found) {
            if (port && *port != raw(draft_.fabric.endpoints()[found->second].node_port)) continue;
            std::vector<Sl>& row = draft_.path_sls[found->second];
            if (lid >= row.size()) row.resize(longest_row_ = std::max(longest_row_, lid + 1), kUnlistedSl);
            row[lid] = sl;
        }
        return true;
    }

private:
    std::string source_text_;
    TableDraft::EndpointRange sources_;
    unsigned longest_row_ = 0;
};

}  // namespace

bool starts_path_sls(Scanner text) {
    constexpr std::size_t kGuidSize = 18;
    return text.has_hex_prefix() && text.word().size() == kGuidSize && text.decimal() && text.decimal() &&
           (text.done() || text.eat("#"));
}

SectionPointer open_path_sls(LineReader& lines, TableDraft& draft) {
    return std::make_unique<PathSlSection>(lines, draft);
}

void write_path_sls(OutputFile& file, const Fabric& fabric, const PathSls& path_sl) {
    std::vector<std::pair<Lid, std::string>> destinations;
    for (unsigned lid = 1; lid <= raw(fabric.top_lid()); ++lid) {
        if (fabric.endpoint_of(static_cast<Lid>(lid)) == kNone) continue;
        destinations.emplace_back(static_cast<Lid>(lid), fmt::format(" {} ", lid));
    }
    std::string text;
    for (const Endpoint& source : fabric.endpoints()) {
        const Node& node = fabric.plan().nodes[source.node];
        const std::string guid = guid_text(node.guid);
        const std::string comment =
            node.addresses.size() > 1 ? fmt::format(" # port {}", raw(source.node_port)) : "";
        std::vector<std::string> endings;
        endings.reserve(kSlCount);
        for (unsigned sl = 0; sl < kSlCount; ++sl) endings.push_back(fmt::format("{}{}\n", sl, comment));
        text.clear();
        for (const auto& [lid, lid_text] : destinations) {
            text.append(guid).append(lid_text).append(endings.at(raw(path_sl(source.lid, lid))));
        }
        file.write(text);
    }
}

}  // namespace ibweave
