#include "tests/e2e/tools.h"

#include <infiniband/umad_sm.h>

#include <csignal>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/folders/tables_file.h"
#include "formats/topology/ibnetdiscover.h"

namespace ibweave {

OpensmSettings watched(const std::string& engines, std::vector<std::string> options) {
    OpensmSettings settings = with_engines(engines, std::move(options));
    settings.plugins.push_back(built_file("libwatcher.so"));
    return settings;
}

void await_log(Opensm& sm, std::string_view text, std::size_t count) {
    if (!wait_until([&] { return count_of(sm.log(), text) >= count; }, Seconds(20)))
        throw Error("opensm did not log \"{}\": {}", text, sm.sweep_log());
}

void sweep_once(Opensm& sm) {
    const std::size_t done = count_of(sm.log(), "sweep ended\n");
    sm.process().signal(SIGHUP);
    await_log(sm, "sweep ended\n", done + 1);
}

void sweep_once(Trial& trial) {
    sweep_once(trial.sm());
}

void sweep_until_quiet(Opensm& sm) {
    constexpr unsigned kMostSweeps = 10;
    for (unsigned sweep = 0; sweep < kMostSweeps; ++sweep) {
        const std::size_t changes = count_of(sm.log(), "changed tables");
        sweep_once(sm);
        if (count_of(sm.log(), "changed tables") == changes) return;
    }
    throw Error("the tables keep changing: {}", sm.sweep_log());
}

void drop_packets(Ibsim& sim, const Node& node, unsigned attribute, unsigned percent) {
    sim.console(fmt::format("Error \"{}\" {} {}", node_id(node), percent, attribute));
}

void drop_lft_packets(Trial& trial, const Node& node, unsigned percent) {
    drop_packets(trial.sim(), node, UMAD_SM_ATTR_LINEAR_FT, percent);
}

std::vector<CableId> switch_cables(const Fabric& fabric) {
    std::vector<CableId> cables;
    for (const Channel& channel : fabric.channels()) {
        if (channel.joins_switches() && channel.from < channel.to) cables.push_back(channel.cable);
    }
    return cables;
}

CableId cable_between(const Fabric& fabric, const std::string& from, const std::string& to) {
    return fabric.channels()[channel_between(fabric, from, to)].cable;
}

std::string drain_lines(const Fabric& fabric, const std::vector<std::size_t>& numbers) {
    std::string lines;
    for (const std::size_t number : numbers) {
        const Channel& end =
            *std::ranges::find(fabric.channels(), switch_cables(fabric).at(number), &Channel::cable);
        lines += fmt::format("{}:{}\n", fabric.switch_node(end.from).description, raw(end.port));
    }
    return lines;
}

void join_group(const Ibsim& sim, const Fabric& fabric, EndpointId host, int group, GroupMembers& groups) {
    const Outcome joined =
        sim.run({built_file("join_group"), std::to_string(group)}, node_id(fabric.endpoint_node(host)));
    if (joined.status != 0) throw Error("{} did not join: {}", endpoint_name(fabric, host), joined.errors);
    groups[static_cast<Lid>(std::stoi(joined.output))].push_back(fabric.endpoints()[host].guid);
}

GroupMembers join_groups(Trial& trial, const Fabric& fabric) {
    GroupMembers groups;
    for (std::size_t i = 0; i < fabric.hosts().size(); ++i) {
        for (int group = 1; group <= (i % 3 == 0 ? 2 : 1); ++group)
            join_group(trial.sim(), fabric, fabric.hosts()[i], group, groups);
    }
    return groups;
}

void expect_members_reached(const Fabric& fabric, const Tables& tables, const GroupMembers& groups) {
    for (const auto& [group, members] : groups) {
        std::vector<Guid> reached;
        for (const ChannelId port : tables.multicast.at(group)) {
            const EndpointId endpoint = fabric.channels()[port].endpoint;
            if (endpoint != kNone) reached.push_back(fabric.endpoints()[endpoint].guid);
        }
        EXPECT_THAT(reached, testing::UnorderedElementsAreArray(members));
    }
}

Sketch kns_with_annex() {
    Sketch sketch;
    for (unsigned i = 0; i < 9; ++i) {
        const std::string router = fmt::format("K{}", i);
        sketch.hosts(router, 1)
            .cable(router, fmt::format("row{}", i / 3))
            .cable(router, fmt::format("column{}", i % 3));
    }
    sketch.cable("K8", "bridge");
    for (unsigned a = 0; a < 6; ++a) {
        sketch.hosts(fmt::format("X{}", a), 1).cable(fmt::format("X{}", a), "bridge");
        for (unsigned b = 0; b < a; ++b) sketch.cable(fmt::format("X{}", a), fmt::format("X{}", b));
    }
    return sketch;
}

Outcome run_ibweave(const ScratchFolder& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), built_file("ibweave"));
    return Process({arguments}, folder).finish();
}

testing::AssertionResult ibdmchk_approves(const ScratchFolder& folder,
                                          const std::vector<std::string>& flags) {
    std::vector<std::string> command{"ibdmchk",     "-s", "opensm-subnet.lst", "-f",
                                     "opensm.fdbs", "-m", "opensm.mcfdbs"};
    command.insert(command.end(), flags.begin(), flags.end());
    const std::string report = Process({command}, folder).finish().output;
    if (count_of(report, "no credit loops found") > 0 && count_of(report, "-E-") == 0) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << report;
}

std::string programmed_lfts(const Ibsim& sim, const Fabric& fabric) {
    std::string tables;
    for (const Switch& each : fabric.switches()) {
        const Outcome dump =
            sim.run({"ibroute", "-n", std::to_string(raw(fabric.endpoints()[each.self].lid))});
        if (dump.status != 0) throw Error("ibroute failed: {}", dump.errors);
        tables += dump.output;
    }
    return tables;
}

Tables programmed_tables(const Ibsim& sim, const Fabric& fabric) {
    const ScratchFolder folder;
    Warnings warnings;
    return read_tables(
        folder.write("tables", sim.run({"dump_fts"}).output + sim.run({"dump_fts", "-M"}).output), fabric,
        warnings);
}

std::string shown_status(const ScratchFolder& folder, int exit_code, std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"status", "status.json"});
    const Outcome outcome = run_ibweave(folder, flags);
    EXPECT_EQ(outcome.status, exit_code) << outcome.output << outcome.errors;
    return outcome.output + outcome.errors;
}

nlohmann::json status_in(const ScratchFolder& folder) {
    const std::string text = folder.read("status.json");
    return text.empty() ? nlohmann::json::object() : nlohmann::json::parse(text);
}

void await_status(Opensm& sm, const std::string& key, const nlohmann::json& value) {
    if (!wait_until([&] { return status_in(sm.folder())[key] == value; }, Seconds(30)))
        throw Error("the status never had {} = {}: {}", key, value.dump(), sm.sweep_log());
}

void expect_valid_metrics(const ScratchFolder& folder) {
    const Outcome check =
        Process({{"sh", "-c", "\"$0\" check metrics <m.prom", built_file("promtool")}}, folder).finish();
    EXPECT_EQ(check.status, 0) << check.output << check.errors;
}

}  // namespace ibweave
