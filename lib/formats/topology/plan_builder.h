// What the topology readers share. Most formats list each cable from both its ends, and that is how a
// truncated file shows.
#pragma once

#include <unordered_map>

#include "fabric/fabric.h"
#include "formats/text/line_reader.h"
#include "formats/topology/planes.h"

namespace ibweave {

// As the comments at the top of a file tell.
enum class Author { Other, Ibdiagnet, Ibweave };

enum class ToldVls { None, Supported, InUse };

// A topology file while it is being read.
struct Capture {
    LineReader& lines;
    Author author = Author::Other;
    ToldVls vls = ToldVls::None;
    XdrTally xdr{};
    std::string line_before{};  // the last above the reader's first that is neither empty nor a comment
    const Fabric* labelled = nullptr;  // as in ReadOptions
};

// Where a file does not say what a node is, one with a higher port is a switch.
inline constexpr unsigned kMostAdapterPorts = 2;

// A cable as one of its ends tells it.
struct HalfCable {
    CableEnd near{};
    std::string peer{};  // as given to PlanBuilder::call
    Port peer_port{};    // unless `peer` is the name of a port
    LinkRate rate{};
    std::uint8_t vls = Cable{}.vls;
    bool active = true;
    std::optional<LinkRate> best{};
    unsigned line = 0;  // 0 for the reader's present one
};

class PlanBuilder {
public:
    explicit PlanBuilder(Capture& capture) : capture_(capture), lines_(capture.lines) {}

    // Adds the node unless its GUID is known. Half cables can call it by guid_text().
    NodeId add_node(const Node& node);
    // Fails if its GUID is known.
    NodeId add_new_node(const Node& node);
    // kNone when no node has that GUID.
    NodeId find(Guid guid) const;
    Node& node(NodeId id) { return plan_.nodes[id]; }
    const ListBy<NodeId, Node>& nodes() const { return plan_.nodes; }
    // For formats that do not tell a node's kind until it has shown its ports.
    void make_switch(NodeId id);

    // Each lets half cables refer to the node or port by that name. False when the name is taken.
    bool call(NodeId id, const std::string& name) { return call({id, kNoPort}, name); }
    bool call(CableEnd end, const std::string& name) {
        return named_.emplace(name, end).first->second == end;
    }

    // Records a port's GUID and LID, for a switch those of port 0. A LID that is not unicast counts as none.
    void add_address(NodeId id, Port port, Guid guid, Number lid, unsigned lmc = 0);
    // Keeps a label that says more than the port's number.
    void label(CableEnd end, std::string_view text);
    void add_half(HalfCable half);
    // The file does not describe the other end of the half cable at `near`, and need not.
    void imply_far_end(CableEnd near, CableEnd far) { halves_[half_at_.at(key_of(near))].implied = far; }
    // A port that is up, but whose peer did not answer.
    void add_silent_port(CableEnd end, unsigned line) { silent_ports_.add(end, line); }

    bool has_halves() const { return !halves_.empty(); }
    // Whether any cable between two nodes has been told from both its ends.
    bool has_whole_cable() const;
    // Each cable gets the lower width, speed and VL count of its two ends. Throws Error when an end is
    // missing, unless `one_end_suffices`.
    FabricPlan finish(bool one_end_suffices = false);

private:
    struct Told {
        HalfCable half;
        CableEnd implied{};
    };

    // Like findings share one warning, which names the first.
    struct Findings {
        std::size_t count = 0;
        CableEnd first{};
        unsigned line = 0;

        void add(CableEnd end, unsigned at);
    };

    static std::uint64_t key_of(CableEnd end) { return std::uint64_t{end.node} << 8 | raw(end.port); }
    void count_switch();
    CableEnd far_end(const HalfCable& half) const;
    const Told* half_at(CableEnd end) const;
    void add_cable(const Told& told, bool one_end_suffices);
    [[noreturn]] void refuse(const HalfCable& half, std::string_view cause) const;
    void report(const Findings& findings, std::string_view one, std::string_view many,
                std::string_view outcome);

    Capture& capture_;
    LineReader& lines_;
    FabricPlan plan_;
    unsigned switch_count_ = 0;
    std::unordered_map<std::string, CableEnd> named_;
    std::unordered_map<Guid, NodeId> by_guid_;
    std::vector<Told> halves_;
    std::unordered_map<std::uint64_t, std::size_t> half_at_;
    Findings silent_ports_, loopbacks_, unknown_rates_, inactive_links_;
};

}  // namespace ibweave
