#include "formats/topology/listed_plan.h"

#include "base/printable.h"
#include "fabric/listed_guids.h"
#include "formats/topology/cable_list.h"
#include "formats/topology/link_rates.h"
#include "formats/topology/plan_builder.h"

namespace ibweave {
namespace {

constexpr std::size_t kLongestListedName = 255;

// A spreadsheet may give a whole number decimals.
Number whole_number_in(std::string_view cell) {
    Scanner text(cell);
    const Number number = text.decimal();
    if (text.eat(".") || text.eat(",")) return text.only(&Scanner::decimal) == 0U ? number : std::nullopt;
    return text.done() ? number : std::nullopt;
}

std::optional<ListedEnd> listed_end(std::string node, Number port, std::optional<NodeKind> kind = {}) {
    if (!port || *port == 0 || *port > kMaxPorts) return std::nullopt;
    return ListedEnd{std::move(node), static_cast<Port>(*port), kind};
}

// From "7_Port 2/1": port 1 of the chip that calls itself MF0;DIRECTOR:MODEL/L07/U2.
std::optional<ListedEnd> blade_port(const std::string& director, Scanner text) {
    const Number blade = text.decimal();
    text.eat("_");
    const Number chip = text.eat("port") ? text.decimal() : std::nullopt;
    if (!blade || !chip || !text.eat("/")) return std::nullopt;
    return listed_end(
        fmt::format("{}/L{:02}{}", director, *blade, *chip == 1 ? "" : fmt::format("/U{}", *chip)),
        text.only(&Scanner::decimal), NodeKind::Switch);
}

std::string server_key(std::string_view name) {
    return in_lower_case(name.substr(0, name.find('.')));
}

// "mlx5_0", "HCA-1" and ibdiagnet's "U1" are all a server's first adapter.
Number adapter_ordinal(std::string_view device) {
    Scanner text(device);
    if (text.eat("hca-") || text.eat("u")) return text.only(&Scanner::decimal);
    const Number index = text.eat("mlx") && text.seek("_") ? text.only(&Scanner::decimal) : std::nullopt;
    return index ? Number(*index + 1) : index;
}

std::string adapter_name(const std::string& server, std::string_view device) {
    return device.empty() ? server : fmt::format("{} {}", server, device);
}

}  // namespace

PlanWords::PlanWords(const Fabric* captured) {
    if (captured == nullptr) return;
    names_.emplace(*captured);
    for (InferredServer& server : infer_servers(*captured))
        servers_.try_emplace(server_key(server.name), server);
}

const InferredServer* PlanWords::server_called(const std::string& name) const {
    const auto found = servers_.find(server_key(name));
    return found == servers_.end() ? nullptr : &found->second;
}

// It counts on through a server's adapters, where the capture shows several.
std::optional<ListedEnd> PlanWords::adapter_number(const std::string& server, std::uint64_t number) const {
    const InferredServer* known = server_called(server);
    if (known == nullptr || known->devices.front().first == known->devices.back().first)
        return listed_end(server, number, NodeKind::Adapter);
    if (number == 0 || number > known->devices.size())
        return listed_end(fmt::format("{} adapter {}", server, number), 1, NodeKind::Adapter);
    const auto& [device, port] = known->devices[number - 1];
    return ListedEnd{adapter_name(known->name, device), port, NodeKind::Adapter};
}

std::optional<ListedEnd> PlanWords::adapter_port(const std::string& server, std::string_view device,
                                                 Number port) const {
    if (const InferredServer* known = server_called(server)) {
        for (const Device& own : known->devices) {
            if (same_but_for_case(own.first, device) ||
                (adapter_ordinal(device) && adapter_ordinal(device) == adapter_ordinal(own.first)))
                return listed_end(adapter_name(known->name, own.first), port ? port : raw(own.second),
                                  NodeKind::Adapter);
        }
    }
    return listed_end(adapter_name(server, device), port.value_or(1), NodeKind::Adapter);
}

std::optional<ListedEnd> PlanWords::end_at(const std::string& device, std::string_view port) const {
    Scanner text(port);
    if (text.eat("blade")) return blade_port(device, text);
    if (text.eat("ib port")) {
        const Number number = whole_number_in(text.rest());
        return number ? adapter_number(device, *number) : std::nullopt;
    }
    if (Scanner words(port); same_but_for_case(server_key(words.word()), server_key(device)) && !words.done())
        return adapter_port(device, words.rest(), std::nullopt);
    if (!text.eat("port")) text.eat("p");
    if (const Number number = whole_number_in(text.rest())) return listed_end(device, number);
    for (const std::string_view label : {port, text.rest()}) {
        const NamedPort named = names_ ? names_->find_port(fmt::format("{}:{}", device, label)) : NamedPort{};
        if (named.port != 0) return listed_end(device, named.port);
    }
    Scanner parts(port);
    const std::optional<std::string_view> adapter = parts.until("/p");
    const Number number = parts.only(&Scanner::decimal);
    if (!adapter || !number) return std::nullopt;
    if (server_called(device) != nullptr) return adapter_port(device, *adapter, number);
    // ibdiagnet also calls the one chip of a switch U1.
    if (same_but_for_case(*adapter, "U1")) return listed_end(device, number);
    return adapter_ordinal(*adapter) ? adapter_port(device, *adapter, number) : std::nullopt;
}

ListedPlan::ListedNode& ListedPlan::node_at(const ListedEnd& end, const std::string& place) {
    if (end.node.size() > kLongestListedName)
        throw Error("{}: a name is longer than the limit of {} bytes; shorten it", place, kLongestListedName);
    ListedNode& node = nodes_.try_emplace(in_lower_case(end.node), ListedNode{end.node}).first->second;
    if (nodes_.size() > kMaxUnicastLid)
        throw Error("{}: more nodes than the limit of {} unicast LIDs; split the subnet", place,
                    kMaxUnicastLid);
    if (node.kind && end.kind && node.kind != end.kind)
        throw Error("{}: \"{}\" is both a switch and a host; correct its type", place, printable(end.node));
    if (end.kind) node.kind = end.kind;
    return node;
}

void ListedPlan::plug_in(ListedNode& node, Port port, const Plug& plug) {
    Plug& first = node.plugs.try_emplace(port, plug).first->second;
    if (first.far != plug.far || first.far_port != plug.far_port) {
        throw Error("{}: \"{}\" port {} has another cable at {}; correct one of the two", plug.place,
                    printable(node.name), raw(port), first.place);
    }
    first.rate = common_rate(first.rate, plug.rate);
}

void ListedPlan::add(const ListedEnd& from, const ListedEnd& to, LinkRate rate, const std::string& place) {
    if (++cable_count_ > kMaxListedCables)
        throw Error("{}: more cables than the limit of {}; split the subnet", place, kMaxListedCables);
    ListedNode &near = node_at(from, place), &far = node_at(to, place);
    if (&near == &far && from.port == to.port)
        throw Error("{}: the cable has both ends in one port; correct one", place);
    plug_in(near, from.port, {&far, to.port, rate, place});
    plug_in(far, to.port, {&near, from.port, rate, place});
}

Node ListedPlan::node_of(const ListedNode& listed) {
    const unsigned ports = raw(listed.plugs.rbegin()->first);
    const Guid made_up = listed_guid(listed.id);
    // Nodes that share a description can be listed by GUID.
    const Number guid =
        Scanner(listed.name).has_hex_prefix() ? Scanner(listed.name).only(&Scanner::hex) : std::nullopt;
    Node node{.kind = listed.kind.value_or(ports > kMostAdapterPorts ? NodeKind::Switch : NodeKind::Adapter),
              .guid = guid ? Guid{*guid} : made_up,
              .system_guid = made_up,
              .description = listed.name,
              .port_count = ports};
    if (node.kind == NodeKind::Switch) {
        node.addresses.push_back({Port{0}, node.guid});
        return node;
    }
    for (const auto& [port, plug] : listed.plugs)
        node.addresses.push_back({port, Guid{raw(made_up) + raw(port)}});
    return node;
}

FabricPlan ListedPlan::plan() {
    FabricPlan plan;
    for (auto& [key, node] : nodes_) {
        node.id = plan.nodes.next_id();
        plan.nodes.push_back(node_of(node));
    }
    for (const auto& [key, node] : nodes_) {
        for (const auto& [port, plug] : node.plugs) {
            if (std::pair(node.id, port) < std::pair(plug.far->id, plug.far_port))
                plan.cables.push_back({{node.id, port}, {plug.far->id, plug.far_port}, plug.rate});
        }
    }
    weigh_unknown_rates(plan);
    return plan;
}

FabricPlan joined_plans(const std::vector<std::pair<std::string, FabricPlan>>& plans) {
    ListedPlan joined;
    for (const auto& each : plans) {
        const auto end_of = [&](CableEnd end) {
            const Node& node = each.second.nodes[end.node];
            if (!is_from_list(node.system_guid))
                throw Error("{} is a capture, and only plans can be joined; give it alone", each.first);
            // One file may show too few of a switch's ports to tell that it is one.
            return ListedEnd{node.description, end.port,
                             node.kind == NodeKind::Switch ? std::optional(node.kind) : std::nullopt};
        };
        for (const Cable& cable : each.second.cables)
            joined.add(end_of(cable.a), end_of(cable.b), {cable.rate.width, cable.rate.speed}, each.first);
    }
    return joined.plan();
}

}  // namespace ibweave
