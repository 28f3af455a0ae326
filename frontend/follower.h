// Keeps a fabric routed whose subnet manager only loads tables from a file. It makes the plugin's choices and
// plans, and takes each stage through that file.
#pragma once

#include "frontend/tables_in_use.h"
#include "inputs/operator_files.h"

namespace ibweave {

// A running subnet with such a manager, or a fake of one. Members throw Error.
class FileManagedSubnet {
public:
    virtual ~FileManagedSubnet() = default;

    // Each later call is about the fabric that this one has found.
    virtual Fabric discover() = 0;
    virtual ForwardingTables read_tables() = 0;
    // Replaces the file, has it loaded, and returns once the switches of the stage hold its entries.
    virtual void install(const ForwardingTables& tables, const Stage& stage) = 0;
    // The switches hold these tables. They, and their state, are to outlast a restart.
    virtual void store(const RoutedFabric& routed) = 0;
    virtual void tell(const std::string& line) = 0;
};

class Follower {
public:
    Follower(std::vector<Engine> engines, const RouteOptions& options, std::optional<TablesInUse> stored)
        : engines_(std::move(engines)), options_(options), stored_(std::move(stored)) {}

    // Looks at the subnet once, and makes the change that is due. False if more is to come: better tables, or
    // stages that need a link to be Active. After an Error the switches are in a safe stage, and the next
    // call goes on from there.
    bool step(FileManagedSubnet& subnet, const OperatorFiles& files);

private:
    RoutedFabric route_from(const InForce& held, Steered steered) const;

    std::vector<Engine> engines_;
    RouteOptions options_;
    std::optional<TablesInUse> stored_;
    std::shared_ptr<const RoutedFabric> reached_, aimed_;
    Warnings told_;
};

}  // namespace ibweave
