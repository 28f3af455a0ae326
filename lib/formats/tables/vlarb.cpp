// VL arbitration as `smpquery vlarb` prints it. The line with VLHighLimit is our own addition.
//
//   # VLArbitration tables: Lid 4 port 2 LowCap 2 HighCap 0
//   # VLHighLimit: 0
//   # Low priority VL Arbitration Table:
//   VL    : |0x0 |0x1 |
//   WEIGHT: |0x4 |0x4 |
#include "formats/tables/table_formats.h"

namespace ibweave {
namespace {

class VlarbSection : public Section {
public:
    VlarbSection(LineReader& lines, TableDraft& draft) : Section(lines, draft) {
        Scanner header(lines.line());
        header.seek(":");
        const EndpointId id = scan_queried_port(header, lines, draft);
        header.seek("port");
        select(id, lines.need_port(header.decimal()));
        *port_ = {};
        entries_left_ =
            lines.need(header.eat("lowcap") ? header.decimal() : std::nullopt, "LowCap", kMaxEntries);
        entries_left_ +=
            lines.need(header.eat("highcap") ? header.decimal() : std::nullopt, "HighCap", kMaxEntries);
    }

    bool take(Scanner text) override {
        if (text.eat("# vlhighlimit:")) {
            port_->high_limit = lines_.need(text.number(), "VLHighLimit", UINT8_MAX);
        } else if (text.eat("# low priority")) {
            is_high_ = false;
        } else if (text.eat("# high priority")) {
            is_high_ = true;
        } else if (text.eat("vl :")) {
            vls_ = scan_cells(text, "a VL", raw(kDropVl));
        } else if (text.eat("weight :")) {
            take_weights(scan_cells(text, "a weight", UINT8_MAX));
        } else {
            return false;
        }
        return true;
    }

    bool is_whole() const override { return entries_left_ == 0; }

private:
    void select(EndpointId id, Port port) {
        const Fabric& fabric = draft_.fabric;
        ArbitrationTables& tables = draft_.bound.arbitration;
        tables.by_channel.resize(fabric.channels().size());
        tables.by_endpoint.resize(fabric.endpoints().size());
        if (id == kNone) return;
        const Endpoint& endpoint = fabric.endpoints()[id];
        if (endpoint.kind != EndpointKind::Switch) {
            port_ = &tables.by_endpoint[id];
        } else if (raw(port) <= fabric.switches()[endpoint.at].port_count) {
            port_ = &tables.by_channel[fabric.channel_id(endpoint.at, port)];
        }
    }

    std::vector<std::uint8_t> scan_cells(Scanner text, std::string_view what, unsigned most) const {
        std::vector<std::uint8_t> cells;
        while (text.eat("|") && !text.done()) cells.push_back(lines_.need(text.hex(), what, most));
        return cells;
    }

    void take_weights(const std::vector<std::uint8_t>& weights) {
        if (weights.size() != vls_.size() || weights.size() > entries_left_) {
            lines_.fail(
                "the weights do not match the VLs above them, or LowCap and HighCap; correct the line");
        }
        entries_left_ -= weights.size();
        for (std::size_t at = 0; at < weights.size(); ++at) {
            (is_high_ ? port_->high : port_->low).push_back({Vl{vls_[at]}, weights[at]});
        }
    }

    static constexpr unsigned kMaxEntries = 64;
    PortArbitration unknown_port_;
    PortArbitration* port_ = &unknown_port_;
    std::vector<std::uint8_t> vls_;
    std::size_t entries_left_ = 0;
    bool is_high_ = false;
};

std::string arbitration_rows(std::string_view priority, const std::vector<ArbitrationEntry>& entries) {
    if (entries.empty()) return "";
    std::string vls;
    std::string weights;
    for (const ArbitrationEntry& entry : entries) {
        vls += fmt::format("0x{:<2X}|", raw(entry.vl));
        weights += fmt::format("0x{:<2X}|", entry.weight);
    }
    return fmt::format("# {} priority VL Arbitration Table:\nVL    : |{}\nWEIGHT: |{}\n", priority, vls,
                       weights);
}

void write_port_arbitration(OutputFile& file, Lid lid, Port port, const PortArbitration& tables) {
    if (lid == kNoLid || tables == PortArbitration{}) return;
    file.write(
        fmt::format("# VLArbitration tables: Lid {} port {} LowCap {} HighCap {}\n# VLHighLimit: {}\n{}{}",
                    raw(lid), raw(port), tables.low.size(), tables.high.size(), tables.high_limit,
                    arbitration_rows("Low", tables.low), arbitration_rows("High", tables.high)));
}

}  // namespace

bool starts_vlarb(Scanner text) {
    return text.eat("# vlarbitration tables:");
}

SectionPointer open_vlarb(LineReader& lines, TableDraft& draft) {
    return std::make_unique<VlarbSection>(lines, draft);
}

void write_vlarb(OutputFile& file, const Fabric& fabric, const ArbitrationTables& arbitration) {
    for (ChannelId id{0}; id < arbitration.by_channel.size(); ++id) {
        const Channel& channel = fabric.channels()[id];
        const Lid lid = fabric.endpoints()[fabric.switches()[channel.from].self].lid;
        write_port_arbitration(file, lid, channel.port, arbitration.by_channel[id]);
    }
    for (EndpointId id{0}; id < arbitration.by_endpoint.size(); ++id) {
        const Endpoint& endpoint = fabric.endpoints()[id];
        if (endpoint.kind == EndpointKind::Switch) continue;
        write_port_arbitration(file, endpoint.lid, endpoint.node_port, arbitration.by_endpoint[id]);
    }
}

}  // namespace ibweave
