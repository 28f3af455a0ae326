#include "demand/compute_rails.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "base/median.h"
#include "fabric/rails.h"
#include "fabric/workload.h"

namespace ibweave {
namespace {

// One device of all the servers that are built alike.
using Column = std::vector<EndpointId>;

// Inferring servers costs more than this test, which most clusters fail.
bool has_several_adapters_to_a_name(const Fabric& fabric) {
    std::unordered_set<std::string_view> names(fabric.hosts().size());
    for (const EndpointId host : fabric.hosts()) {
        const std::string_view description = fabric.endpoint_node(host).description;
        names.insert(
            description.substr(0, description.find_first_of(" \t", description.find_first_not_of(" \t"))));
    }
    return 4 * names.size() <= 3 * fabric.hosts().size();
}

template <class Figure>
double median_of(const Column& column, const Figure& figure) {
    std::vector<double> values(column.size());
    std::ranges::transform(column, values.begin(), figure);
    return median(std::move(values));
}

// The rate of a switch's hosts over that of its other cables.
double oversubscription(const Fabric& fabric, SwitchId at) {
    double hosts = 0, links = 1;
    for (const Channel& port : fabric.ports(at)) {
        if (port.cable != kNone)
            (port.joins_switches() ? links : hosts) += fabric.plan().cables[port.cable].rate.gbps();
    }
    return hosts / links;
}

void keep_the_fastest(const Fabric& fabric, std::vector<Column>& columns) {
    const auto rate = [&](const Column& column) {
        return median_of(column, [&](EndpointId host) { return line_gbps(fabric, host); });
    };
    const double fastest = rate(std::ranges::max(columns, {}, rate));
    std::erase_if(columns, [&](const Column& column) { return rate(column) < fastest; });
}

// Where rails have leaves of their own, the devices that share leaves are for something else.
void keep_those_with_own_leaves(const Fabric& fabric, std::vector<Column>& columns) {
    const auto count_by_leaf = [&](const Column& column, std::map<SwitchId, double>& counts) {
        for (const EndpointId host : column) ++counts[fabric.endpoints()[host].at];
    };
    std::map<SwitchId, double> all;
    for (const Column& column : columns) count_by_leaf(column, all);
    const auto shares_leaves = [&](const Column& column) {
        std::map<SwitchId, double> own;
        count_by_leaf(column, own);
        const auto share = [&](EndpointId host) {
            return own[fabric.endpoints()[host].at] / all[fabric.endpoints()[host].at];
        };
        return median_of(column, share) < 0.75;
    };
    if (2 * static_cast<std::size_t>(std::ranges::count_if(columns, shares_leaves)) < columns.size())
        std::erase_if(columns, shares_leaves);
}

void keep_the_well_connected(const Fabric& fabric, std::vector<Column>& columns) {
    // More than the loss of a few cables explains.
    constexpr double kMostAboveBest = 1.6;
    std::map<SwitchId, double> known;
    const auto of_leaf = [&](EndpointId host) {
        const auto [place, is_new] = known.try_emplace(fabric.endpoints()[host].at);
        return is_new ? place->second = oversubscription(fabric, place->first) : place->second;
    };
    const auto ratio = [&](const Column& column) { return median_of(column, of_leaf); };
    const double best = std::max(1.0, ratio(std::ranges::min(columns, {}, ratio)));
    std::erase_if(columns, [&](const Column& column) { return ratio(column) > kMostAboveBest * best; });
}

std::vector<std::vector<Column>> rails_of_each_build(const Fabric& fabric) {
    std::map<std::vector<Device>, std::vector<Column>> builds;
    for (const InferredServer& server : infer_servers(fabric)) {
        if (server.adapters.size() < 2) continue;
        std::vector<Column>& columns =
            builds.try_emplace(server.devices, server.devices.size()).first->second;
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (server.adapters[i] != kNone) columns[i].push_back(server.adapters[i]);
        }
    }
    std::vector<std::vector<Column>> all;
    for (auto& [devices, columns] : builds) {
        std::erase(columns, Column());
        keep_the_fastest(fabric, columns);
        keep_those_with_own_leaves(fabric, columns);
        keep_the_well_connected(fabric, columns);
        if (columns.size() > 1) all.push_back(std::move(columns));
    }
    return all;
}

}  // namespace

ListBy<EndpointId, unsigned> compute_rails(const Fabric& fabric) {
    if (!has_several_adapters_to_a_name(fabric)) return {};
    const std::vector<std::vector<Column>> builds = rails_of_each_build(fabric);
    std::map<std::size_t, std::size_t> adapters;  // by the number of rails
    for (const std::vector<Column>& rails : builds) {
        for (const Column& rail : rails) adapters[rails.size()] += rail.size();
    }
    const auto usual = std::ranges::max_element(adapters, {}, [](const auto& each) { return each.second; });
    if (usual == adapters.end() || 2 * usual->second < fabric.hosts().size() ||
        usual->second < 2 * usual->first)
        return {};
    ListBy<EndpointId, unsigned> rail_of(fabric.endpoints().size(), kNone);
    for (const std::vector<Column>& rails : builds) {
        for (unsigned rail = 0; rails.size() == usual->first && rail < rails.size(); ++rail) {
            for (const EndpointId host : rails[rail]) rail_of[host] = rail;
        }
    }
    return rail_of;
}

}  // namespace ibweave
