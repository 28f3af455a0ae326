// Other programs' view of a simulated subnet.
#pragma once

#include "tests/e2e/support/subnet.h"
#include "tests/support/sketch.h"

namespace ibweave {

// As with_engines(), and with support/watcher.cpp loaded too.
OpensmSettings watched(const std::string& engines, std::vector<std::string> options = {});
// Until the whole log has `text` that often. Throws Error after 20 seconds.
void await_log(Opensm& sm, std::string_view text, std::size_t count);
// With the watcher. It does not wait for a good end: the sweep may have errors.
void sweep_once(Trial& trial);
void drop_lft_packets(Trial& trial, const Node& node, unsigned percent);

// A 3x3 KNS of routers "K0".., which the engine kns refuses while the first cable of "bridge" is in.
Sketch kns_with_annex();

// Runs the ibweave command in `folder`.
Outcome run_ibweave(const ScratchFolder& folder, std::vector<std::string> arguments);

// Whether ibdmchk finds every route, and no credit loop, in the dumps in `folder`.
testing::AssertionResult ibdmchk_approves(const ScratchFolder& folder,
                                          const std::vector<std::string>& flags = {});

// The switches' forwarding tables, read from the switches themselves.
std::string programmed_lfts(const Ibsim& sim, const Fabric& fabric);

// promtool must accept m.prom.
void expect_valid_metrics(const ScratchFolder& folder);

}  // namespace ibweave
