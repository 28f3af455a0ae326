#include "analysis/verify/path.h"

#include <fmt/format.h>

#include "fabric/names.h"

namespace ibweave {

PacketPath follow_path(const Fabric& fabric, const ForwardingTables& tables, EndpointId from, Lid to) {
    const Endpoint& source = fabric.endpoints()[from];
    const EndpointId target = fabric.endpoint_of(to);
    PacketPath path{.last = source.at};
    const auto ending = [&](PathEnd end) {
        path.end = end;
        return path;
    };
    for (std::vector<bool> met(fabric.switches().size()); !met[path.last];) {
        met[path.last] = true;
        const Port port = tables.port(path.last, to);
        if (port == kNoPort) return ending(PathEnd::NoEntry);
        if (raw(port) > fabric.switches()[path.last].port_count) return ending(PathEnd::NoSuchPort);
        const Channel& channel = fabric.channel(path.last, port);
        if (!channel.joins_switches() && channel.endpoint == kNone) return ending(PathEnd::Uncabled);
        path.channels.push_back(fabric.channel_id(path.last, port));
        if (channel.endpoint == target) {
            const std::size_t cables = cables_to_switch(source) + path.channels.size() - 1 +
                                       cables_to_switch(fabric.endpoints()[target]);
            return ending(cables > kMaxHops ? PathEnd::TooLong : PathEnd::Arrives);
        }
        if (!channel.joins_switches()) return ending(PathEnd::WrongEndpoint);
        path.last = channel.to;
    }
    return ending(PathEnd::Loops);
}

std::string path_problem(const Fabric& fabric, const ForwardingTables& tables, const PacketPath& path,
                         Lid to) {
    const std::string at = switch_name(fabric, path.last);
    const std::string lid =
        fmt::format("LID {} of {}", raw(to), endpoint_name(fabric, fabric.endpoint_of(to)));
    const Port port = tables.port(path.last, to);
    const std::string sends = fmt::format("{} sends {} to port {}", at, lid, raw(port));
    switch (path.end) {
        case PathEnd::NoEntry:
            return fmt::format("{} has no entry for {}", at, lid);
        case PathEnd::NoSuchPort:
            return fmt::format("{}, but has only {} ports", sends, fabric.switches()[path.last].port_count);
        case PathEnd::Uncabled:
            return sends + ", which has no cable";
        case PathEnd::WrongEndpoint:
            return fmt::format("{}, which leads to {} instead", sends,
                               endpoint_name(fabric, fabric.channel(path.last, port).endpoint));
        case PathEnd::Loops:
            return sends + ", from where it comes back: a forwarding loop";
        case PathEnd::TooLong:
            return fmt::format("the route from {} to {} is longer than the limit of {} hops",
                               port_name(fabric, path.channels.front()), lid, kMaxHops);
        case PathEnd::Arrives:
            break;
    }
    return {};
}

}  // namespace ibweave
