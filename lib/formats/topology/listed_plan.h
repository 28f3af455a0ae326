// What the readers of cabling plans share. A plan knows its nodes by name alone, in its own spelling.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "fabric/rails.h"
#include "formats/naming.h"

namespace ibweave {

struct ListedEnd {
    std::string node;
    Port port{};
    std::optional<NodeKind> kind{};
};

// From a plan's words for a device and its port to a node and a number.
class PlanWords {
public:
    // With a capture, its labels and its names for adapters are known too.
    explicit PlanWords(const Fabric* captured);

    // Takes 21, "Port 21", "P21" or a label; "Blade 7_Port 2/1" of a director; and "IB Port 2", "mlx5_0/P1"
    // or the adapter's description of a server. Nothing for anything else.
    std::optional<ListedEnd> end_at(const std::string& device, std::string_view port) const;

private:
    const InferredServer* server_called(const std::string& name) const;
    std::optional<ListedEnd> adapter_number(const std::string& server, std::uint64_t number) const;
    std::optional<ListedEnd> adapter_port(const std::string& server, std::string_view device,
                                          Number port) const;

    std::optional<Names> names_;
    std::map<std::string, InferredServer> servers_;  // by name in lower case, without its domain
};

class ListedPlan {
public:
    // `place` is the file and the line. A cable may be listed from both its ends. Throws Error if it
    // contradicts an earlier one, or passes a limit.
    void add(const ListedEnd& from, const ListedEnd& to, LinkRate rate, const std::string& place);
    bool empty() const { return nodes_.empty(); }
    // In order of name, so that the order of the cables makes no difference.
    FabricPlan plan();

private:
    struct ListedNode;
    struct Plug {
        const ListedNode* far = nullptr;
        Port far_port{};
        LinkRate rate{};
        std::string place;
    };
    struct ListedNode {
        std::string name;
        std::optional<NodeKind> kind{};
        std::map<Port, Plug> plugs{};
        NodeId id = kNone;
    };

    ListedNode& node_at(const ListedEnd& end, const std::string& place);
    static void plug_in(ListedNode& node, Port port, const Plug& plug);
    static Node node_of(const ListedNode& listed);

    std::map<std::string, ListedNode> nodes_;  // by name in lower case
    std::size_t cable_count_ = 0;
};

// One plan of several, each with the name of its file. Throws Error if one is a capture, or they contradict
// each other.
FabricPlan joined_plans(const std::vector<std::pair<std::string, FabricPlan>>& plans);

}  // namespace ibweave
