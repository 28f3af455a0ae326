#include <algorithm>

#include "fabric/names.h"
#include "formats/text/spreadsheet.h"
#include "formats/topology/cable_list.h"

namespace ibweave {

std::string cable_list_text(const Fabric& fabric) {
    ListBy<SwitchId, Switch> by_name = fabric.switches();
    const FabricPlan& plan = fabric.plan();
    std::ranges::stable_sort(by_name, in_name_order,
                             [&](const Switch& at) { return plan.nodes[at.node].description; });
    std::string text = "Cable,From,From port,From type,To,To port,To type,Rate\n";
    std::vector<bool> is_listed(plan.cables.size());
    std::size_t count = 0;
    for (const Switch& at : by_name) {
        for (const Channel& channel : fabric.ports(fabric.find_switch(at.guid))) {
            if (channel.cable == kNone || is_listed[channel.cable]) continue;
            const bool to_switch = channel.joins_switches();
            if (!to_switch && !fabric.endpoints()[channel.endpoint].is_host()) continue;
            is_listed[channel.cable] = true;
            const Node& far =
                to_switch ? fabric.switch_node(channel.to) : fabric.endpoint_node(channel.endpoint);
            const LinkRate rate = plan.cables[channel.cable].rate;
            text += fmt::format("{},{},{},switch,{},{},{},{}\n", ++count,
                                spreadsheet_cell(plan.nodes[at.node].description), raw(channel.port),
                                spreadsheet_cell(far.description), raw(channel.peer_port),
                                to_switch ? "switch" : "host", rate.is_known() ? rate.name() : "");
        }
    }
    return text;
}

}  // namespace ibweave
