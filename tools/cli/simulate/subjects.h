// The fabrics and tables that `ibweave simulate` runs on: read from files, or routed for the purpose.
#pragma once

#include <map>

#include "analysis/verify/credit_loop.h"
#include "frontend/rule_of_tables.h"
#include "tools/cli/simulate/variants.h"

namespace ibweave {

struct SimSubject {
    std::string source;  // as it was named
    std::shared_ptr<const Fabric> fabric;
    Tables tables{};
    std::optional<RuleOfTables> rule{};          // where adaptive routing or the controller may need it
    std::optional<PortGroups> assumed_groups{};  // for --adaptive, if the tables have none
    CreditLoop credit_loop{};                    // of the tables or of the groups
    std::string fabric_hash{}, tables_hash{};
};

class SimSubjects {
public:
    explicit SimSubjects(const SimulateArguments& arguments);

    // Each is made once, and stays in place. Prints its warnings.
    const SimSubject& of(const Variant& variant);

private:
    SimSubject loaded(const Inputs& inputs, std::shared_ptr<const Fabric> fabric) const;
    SimSubject routed(const Variant& variant) const;
    void judge(SimSubject& subject) const;

    const SimulateArguments& arguments_;
    std::shared_ptr<const Fabric> fabric_;
    std::map<std::tuple<std::string, std::string, std::uint64_t>, SimSubject>
        made_;  // by engine, lanes and seed
};

}  // namespace ibweave
