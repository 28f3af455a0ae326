// The topology in ibdiagnet2.db_csv. NODES and LINKS have the graph, PORTS has PortInfo, EXTENDED_PORT_INFO
// marks FDR10 and aggregation nodes, PORT_HIERARCHY_INFO has labels and planes, and AR_INFO tells of adaptive
// routing. They may come in any order.
#include <algorithm>
#include <array>
#include <map>

#include "fabric/names.h"
#include "formats/port_codes.h"
#include "formats/text/csv_sections.h"
#include "formats/topology/link_rates.h"
#include "formats/topology/plan_builder.h"
#include "formats/topology/topology_formats.h"

namespace ibweave {
namespace {

constexpr std::size_t kMostPortsOfASubnet = kMaxSwitches * (kMaxPorts + 1) + kMaxUnicastLid;

// PortInfo's PortState.
enum PortStateCode : std::uint8_t { kStateUntold, kStateDown, kStateInit, kStateArmed, kStateActive };

// ibdiagnet folds four fields into LinkSpeedActv: from its lowest byte up the base speed, the extended one,
// the vendor's own and the second extended one.
SignallingRate folded_speed(std::uint64_t code) {
    constexpr std::uint64_t kFdr10 = 1 << 16, kXdr = 1 << 24;
    if (code >= kXdr) return code < 4 * kXdr ? SignallingRate::Xdr : SignallingRate::Unknown;
    const std::uint64_t base = code & 0xFF, extended = code >> 8 & 0xFF;
    if (extended > 0) return extended <= 15 ? speed_of_codes(0, extended) : SignallingRate::Unknown;
    if (code >= kFdr10) return code < 2 * kFdr10 ? SignallingRate::Fdr10 : SignallingRate::Unknown;
    return base > 0 && base <= 7 ? speed_of_codes(base, 0) : SignallingRate::Unknown;
}

class DatabaseReader {
public:
    explicit DatabaseReader(Capture& capture)
        : capture_(capture),
          lines_(capture.lines),
          builder_(capture),
          sections_(lines_),
          row_(sections_.row()) {}

    struct Part {
        std::string_view name;
        void (DatabaseReader::*read)();
        bool is_needed;
    };
    static const std::array<Part, 6> kParts;

    FabricPlan read();

private:
    using PortKey = std::pair<Guid, Port>;

    struct PortFacts {
        unsigned line = 0;  // in PORTS, if it is listed there
        Number guid{};
        Number lid{};
        unsigned lmc = 0;
        LinkRate rate = kUnknownRate;
        std::uint8_t vls = Cable{}.vls;
        PortStateCode state = kStateUntold;
        bool is_fdr10 = false;
        bool aggregates = false;
        std::optional<PortKey> far{};
        std::string label{};
    };

    struct ListedLink {
        std::array<PortKey, 2> ends;
        unsigned line = 0;
    };

    void read_nodes() {
        const Column guid = row_.need({"NodeGUID"}), type = row_.need({"NodeType"}),
                     ports = row_.need({"NumPorts"});
        const Column system = row_.find({"SystemImageGUID"}),
                     description = row_.find({"NodeDesc", "NodeDescription"});
        while (sections_.next_row()) {
            constexpr std::array kKinds{NodeKind::Adapter, NodeKind::Switch, NodeKind::Router};
            const std::uint64_t code = row_.number(type).value_or(0);
            if (code < 1 || code > 3) lines_.need(std::nullopt, "a NodeType of 1, 2 or 3", 0);
            Node node{.kind = kKinds.at(code - 1), .guid = lines_.need_guid(row_.hex(guid))};
            node.system_guid = Guid{row_.hex(system).value_or(raw(node.guid))};
            node.description = row_.text(description);
            node.port_count = lines_.need(row_.number(ports), "a node's port count", kMaxPorts);
            // An adapter may be listed once for each of its ports.
            node.kind == NodeKind::Switch ? builder_.add_new_node(node) : builder_.add_node(node);
        }
    }

    // Calls take(facts) with each row of a section about ports.
    template <class Take>
    void for_each_port(const Take& take) {
        const Column guid = row_.need({"NodeGuid"}), port = row_.need({"PortNum", "PortNumber"});
        while (sections_.next_row()) {
            take(ports_[{lines_.need_guid(row_.hex(guid)), lines_.need_port(row_.number(port))}]);
            check_count(ports_.size());
        }
    }

    void check_count(std::size_t ports) const {
        if (ports > kMostPortsOfASubnet)
            lines_.fail("more ports than the limit of {}; check that it is the right file",
                        kMostPortsOfASubnet);
    }

    void read_ports() {
        const Column guid = row_.find({"PortGuid"}), lid = row_.find({"LID"}), lmc = row_.find({"LMC"});
        const Column width = row_.find({"LinkWidthActv", "LinkWidthActive"});
        const Column speed = row_.find({"LinkSpeedActv", "LinkSpeedActive"});
        const Column extended = row_.find({"LinkSpeedExtActv", "LinkSpeedExtActive"});
        const Column state = row_.find({"PortState"}), vls = row_.find({"OpVLs", "OperationalVLs"});
        const Column most_vls = vls ? std::nullopt : row_.find({"VLCap"});
        capture_.vls = vls ? ToldVls::InUse : most_vls ? ToldVls::Supported : ToldVls::None;
        for_each_port([&](PortFacts& port) {
            port.line = lines_.number();
            port.guid = row_.hex(guid);
            port.lid = row_.number(lid);
            port.lmc = lines_.need(row_.number(lmc).value_or(0), "an LMC", kMaxLmc);
            const std::uint64_t width_bits = row_.number(width).value_or(0) & 31;
            port.rate = rate_of(
                width_bits == 0 ? Number{} : width_of_code(width_bits),
                folded_speed(row_.number(speed).value_or(0) | row_.number(extended).value_or(0) << 8));
            port.state = static_cast<PortStateCode>(
                std::min<std::uint64_t>(row_.number(state).value_or(0), kStateActive));
            if (const std::uint64_t code = row_.number(vls ? vls : most_vls).value_or(0); code > 0)
                port.vls = vls_of_code(code);
        });
    }

    void read_vendor_ports() {
        constexpr std::uint64_t kAggregationNode = 1;
        const Column speed = row_.find({"LinkSpeedActive"});
        const Column special = row_.find({"IsSpecialPort"}), type = row_.find({"SpecialPortType"});
        for_each_port([&](PortFacts& port) {
            port.is_fdr10 = row_.hex(speed) == 1U;
            port.aggregates = row_.number(special) == 1U && row_.number(type) == kAggregationNode;
        });
    }

    void read_hierarchy() {
        const Column label = row_.find({"Label"}), extended = row_.find({"ExtendedLabel"});
        const Column planes = row_.find({"NumOfPlanes"}), plane = row_.find({"Plane"});
        for_each_port([&](PortFacts& port) {
            if (row_.number(planes) > 1U || row_.number(plane) > 1U) {
                throw PlanesError(lines_.place(lines_.number()), "this port is one of them");
            }
            port.label = row_.text(row_.text(label).empty() ? extended : label);
        });
    }

    // Versions without the column list only the switches on which it is on.
    void read_adaptive_routing() {
        const Column guid = row_.need({"NodeGUID"}), enabled = row_.find({"e"});
        tells_adaptivity_ = true;
        while (sections_.next_row()) {
            if (!enabled || row_.number(enabled) > 0U) adaptive_.push_back(lines_.need_guid(row_.hex(guid)));
            check_count(adaptive_.size());
        }
    }

    void read_links() {
        const Column guids[]{row_.need({"NodeGuid1"}), row_.need({"NodeGuid2"})};
        const Column ports[]{row_.need({"PortNum1"}), row_.need({"PortNum2"})};
        const auto end = [&](unsigned side) {
            return PortKey{lines_.need_guid(row_.hex(guids[side])),
                           lines_.need_port(row_.number(ports[side]))};
        };
        while (sections_.next_row()) {
            links_.push_back({{end(0), end(1)}, lines_.number()});
            check_count(links_.size());
        }
    }

    void add_link(const ListedLink& link) {
        if (ports_[link.ends[0]].far == link.ends[1]) return;  // listed from its other end already
        add_end(link.ends[0], link.ends[1], link.line);
        if (link.ends[0] != link.ends[1]) add_end(link.ends[1], link.ends[0], link.line);
    }

    void add_end(const PortKey& near, const PortKey& far, unsigned line) {
        const NodeId id = builder_.find(near.first);
        PortFacts& port = ports_[near];
        if (id == kNone) {
            throw Error("{}: the section NODES lacks {}: the file is incomplete; capture it again",
                        lines_.place(line), guid_text(near.first));
        }
        port.far = far;
        Node& node = builder_.node(id);
        if (node.kind != NodeKind::Switch) add_address(id, near.second);
        // ibdiagnet marks the switch's port to it. From here on, only its description tells a service from a
        // host.
        if (node.kind == NodeKind::Adapter && (port.aggregates || ports_[far].aggregates) &&
            node.description.find(kServiceMark) == std::string::npos)
            node.description = fmt::format("{} {}", kServiceMark, node.description);
        if (port.is_fdr10 && port.rate.speed == SignallingRate::Qdr) port.rate.speed = SignallingRate::Fdr10;
        builder_.add_half({.near = {id, near.second},
                           .peer = guid_text(far.first),
                           .peer_port = far.second,
                           .rate = port.rate,
                           .vls = port.vls,
                           .active = port.state == kStateUntold || port.state == kStateActive,
                           .line = line});
    }

    void add_address(NodeId id, Port number) {
        const Guid node_guid = builder_.node(id).guid;
        const PortFacts& port = ports_[{node_guid, number}];
        builder_.add_address(id, number, port.guid ? Guid{*port.guid} : node_guid, port.lid, port.lmc);
    }

    // A switch's address is that of its port 0; failing that, of the first port that is listed.
    void describe_ports() {
        for (const auto& [key, port] : ports_) {
            const CableEnd end{builder_.find(key.first), key.second};
            if (end.node == kNone) continue;
            if (end.port != Port{0} && raw(end.port) <= builder_.node(end.node).port_count)
                builder_.label(end, port.label);
            if (builder_.node(end.node).kind != NodeKind::Switch || port.line == 0) continue;
            add_address(end.node, end.port);
            if (end.port != Port{0} && port.state >= kStateInit && !port.far)
                builder_.add_silent_port(end, port.line);
        }
        for (NodeId id{0}; id < builder_.nodes().size(); ++id) {
            if (builder_.node(id).kind == NodeKind::Switch) add_address(id, Port{0});
        }
    }

    Capture& capture_;
    LineReader& lines_;
    PlanBuilder builder_;
    CsvSections sections_;
    const Columns& row_;
    std::map<PortKey, PortFacts> ports_;
    std::vector<ListedLink> links_;
    std::vector<Guid> adaptive_;
    bool tells_adaptivity_ = false;
};

const std::array<DatabaseReader::Part, 6> DatabaseReader::kParts{
    {{"NODES", &DatabaseReader::read_nodes, true},
     {"PORTS", &DatabaseReader::read_ports, true},
     {"LINKS", &DatabaseReader::read_links, true},
     {"EXTENDED_PORT_INFO", &DatabaseReader::read_vendor_ports, false},
     {"PORT_HIERARCHY_INFO", &DatabaseReader::read_hierarchy, false},
     {"AR_INFO", &DatabaseReader::read_adaptive_routing, false}}};

FabricPlan DatabaseReader::read() {
    std::array<bool, kParts.size()> is_read{};
    while (sections_.next_section()) {
        for (std::size_t part = 0; part < kParts.size(); ++part) {
            if (!sections_.is_called(kParts[part].name) || !sections_.has_columns()) continue;
            (this->*kParts[part].read)();
            is_read[part] = true;
        }
    }
    for (std::size_t part = 0; part < kParts.size(); ++part) {
        if (!kParts[part].is_needed || is_read[part]) continue;
        lines_.fail("the file has no section {}: it is truncated or incomplete; capture it again",
                    kParts[part].name);
    }
    if (!sections_.is_closed()) lines_.fail("the last section has no end: it is truncated; capture it again");
    for (NodeId id{0}; tells_adaptivity_ && id < builder_.nodes().size(); ++id) {
        if (builder_.node(id).kind == NodeKind::Switch) builder_.node(id).adaptivity = Adaptivity::Off;
    }
    for (const Guid guid : adaptive_) {
        if (const NodeId id = builder_.find(guid); id != kNone) builder_.node(id).adaptivity = Adaptivity::On;
    }
    for (const ListedLink& link : links_) add_link(link);
    describe_ports();
    return builder_.finish();
}

}  // namespace

bool is_db_csv_line(std::string_view line) {
    const std::string_view name = csv_section_starting(line);
    return std::any_of(DatabaseReader::kParts.begin(), DatabaseReader::kParts.end(),
                       [&](const auto& part) { return same_but_for_case(name, part.name); });
}

FabricPlan read_db_csv(Capture& capture) {
    return DatabaseReader(capture).read();
}

}  // namespace ibweave
