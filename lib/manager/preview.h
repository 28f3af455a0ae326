// What an operator's command would do to the tables in force, and whether it may. It changes nothing.
#pragma once

#include "manager/standing.h"

namespace ibweave {

struct Preview {
    // A switch port whose error counters are to be read before the order is given.
    struct Watched {
        Lid lid = kNoLid;
        Port port{};
        std::string name;
    };

    Order order{};
    std::vector<std::string> objections{};  // each with its remedy; the order is given only if there is none
    std::vector<std::string> lines{};       // what it would do
    std::vector<Watched> watched{};
    double peak_before = 0, peak_after = 0;
    std::uint64_t stages = 0;
    PlanVerdict figures{};
};

// Why the manager takes no order now; empty if it does. The others need that it does, and throw Error on a
// name that they do not know.
std::string why_no_orders(const Standing& standing);

Preview preview_drain(const Standing& standing, const std::vector<std::string>& names,
                      const std::string& reason, bool is_forced);
Preview preview_undrain(const Standing& standing, const std::vector<std::string>& names, bool is_forced);
Preview preview_rebalance(const Standing& standing, bool allows_loss);
Preview preview_restore(const Standing& standing, std::shared_ptr<const SavedTables> saved,
                        const std::string& folder, bool allows_loss);

}  // namespace ibweave
