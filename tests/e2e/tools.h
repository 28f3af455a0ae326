// Other programs' view of a simulated subnet.
#pragma once

#include <nlohmann/json.hpp>

#include "tests/e2e/support/subnet.h"
#include "tests/support/sketch.h"

namespace ibweave {

// As with_engines(), and with support/watcher.cpp loaded too.
OpensmSettings watched(const std::string& engines, std::vector<std::string> options = {});
// Until the whole log has `text` that often. Throws Error after 20 seconds.
void await_log(Opensm& sm, std::string_view text, std::size_t count);
// With the watcher. It does not wait for a good end: the sweep may have errors.
void sweep_once(Trial& trial);
void sweep_once(Opensm& sm);
// Until a sweep changes no table. Each stands for one that the plugin would ask for after a pause.
void sweep_until_quiet(Opensm& sm);
void drop_packets(Ibsim& sim, const Node& node, unsigned attribute, unsigned percent);
void drop_lft_packets(Trial& trial, const Node& node, unsigned percent);

std::vector<CableId> switch_cables(const Fabric& fabric);
CableId cable_between(const Fabric& fabric, const std::string& from, const std::string& to);
// A drain file for the switch_cables() with those numbers.
std::string drain_lines(const Fabric& fabric, const std::vector<std::size_t>& numbers);

using GroupMembers = std::map<Lid, std::vector<Guid>>;
void join_group(const Ibsim& sim, const Fabric& fabric, EndpointId host, int group, GroupMembers& groups);
// Every host joins group 1, and every third one group 2 as well.
GroupMembers join_groups(Trial& trial, const Fabric& fabric);
// Each group's tree has the ports of its members, and of no other host.
void expect_members_reached(const Fabric& fabric, const Tables& tables, const GroupMembers& groups);

// A 3x3 KNS of routers "K0".., which the engine kns refuses while the first cable of "bridge" is in.
Sketch kns_with_annex();

// Runs the ibweave command in `folder`.
Outcome run_ibweave(const ScratchFolder& folder, std::vector<std::string> arguments);

// Whether ibdmchk finds every route, and no credit loop, in the dumps in `folder`.
testing::AssertionResult ibdmchk_approves(const ScratchFolder& folder,
                                          const std::vector<std::string>& flags = {});

// The switches' forwarding tables, read from the switches themselves.
std::string programmed_lfts(const Ibsim& sim, const Fabric& fabric);
// Likewise, with the multicast trees, and by directed routes, which need no table.
Tables programmed_tables(const Ibsim& sim, const Fabric& fabric);

// What `ibweave status` prints for the folder's status.json. It must end with that code.
std::string shown_status(const ScratchFolder& folder, int exit_code, std::vector<std::string> flags = {});
nlohmann::json status_in(const ScratchFolder& folder);
// Until status.json has that value. Throws Error after 30 seconds.
void await_status(Opensm& sm, const std::string& key, const nlohmann::json& value);

// promtool must accept m.prom.
void expect_valid_metrics(const ScratchFolder& folder);

}  // namespace ibweave
