// A verdict in words. Every command and the plugin's log take theirs from here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/verify/verify.h"

namespace ibweave {

struct Judgement {
    // The first that applies, so hosts come before switches.
    enum class Grade {
        Unreachable,     // some hosts cannot reach each other, whatever the cause
        Unsafe,          // host traffic can deadlock, or its SL2VL or multicast is broken
        UnsafeOnAnySl,   // only if applications pick their own SL
        Unverified,      // packets may take ports that the tables do not name
        SafeForHosts,    // management traffic is lost; or, when strict, closes a credit loop
        NothingToCheck,  // no pair of hosts has a switch between them
        Safe,
    };

    Grade grade = Grade::Safe;
    std::string headline;                // "SAFE: every route arrives, and no traffic can deadlock."
    std::string brief;                   // for a table's cell: "safe", "credit loop"
    std::vector<std::string> unchecked;  // each completes "Not checked: "
    std::uint64_t unreachable_host_pairs = 0;
    bool knows_every_route = true;  // if not, nothing can be called safe

    bool serves_hosts() const { return grade >= Grade::SafeForHosts; }
    bool passes() const { return grade >= Grade::NothingToCheck; }
    // The headline, then a line for each thing that was not checked.
    std::vector<std::string> lines() const;
};

// "Not checked: THING."
std::string unchecked_line(std::string_view thing);
// Completes "Not checked: " where no file tells whether adaptive routing is on, and some switches are of a
// kind that has it. Otherwise empty.
std::string doubt_on_adaptivity(const Fabric& fabric, const Tables& tables);
// "adaptive routing is on in 12 switches, and their groups of ports are not known", for tables that hide
// routes.
std::string hidden_route_words(const Unseen& unseen);
inline constexpr std::string_view kHiddenRoutesAdvice = "give ibdiagnet's folder with its whole .far file";

// `verdict` is that of verify() on the same tables. `strict` counts a credit loop of management traffic too.
Judgement judge(const Fabric& fabric, const Tables& tables, const Verdict& verdict, bool strict = false,
                unsigned threads = 0);

}  // namespace ibweave
