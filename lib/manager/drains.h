// The parts that are drained: by a command, by the drain file, or by the master before.
#pragma once

#include <set>

#include "inputs/drain.h"
#include "inputs/operator_files.h"
#include "pipeline/settle.h"

namespace ibweave {

class Drains {
public:
    const DrainRecord& record() const { return record_; }
    const std::vector<Drain>& all() const { return record_.drains; }
    // The lines of the file that have never named a part.
    const std::vector<ListedParts>& unknown_lines() const { return unknown_lines_; }
    // The ports at switches that their cables had.
    std::set<PortKey> ends() const;

    void add(Drain drain);
    void remove(const Drain& drain);
    // A line whose part is down goes on naming it. Throws Error, with nothing changed, past a limit.
    void follow_file(const OperatorFile<ListFile>& file, const Fabric& fabric, Warnings& warnings);

    void recall(DrainRecord record) { record_ = std::move(record); }
    // On a fabric that carries traffic, the tables in force have the last word: the other master may have
    // drained and undrained parts. Returns a line for each. Throws Refusal.
    std::vector<std::string> take_over(const InForce& held, const Fabric& fabric, const Engine& engine,
                                       const Request& request);

    // A port that was only marked stands for its cable or switch, once that is plugged in.
    void name_marked_parts(const Fabric& fabric);

    // A cable that is missing where one is drained is no fault.
    void excuse_gaps(const Fabric& fabric, Routing& routing) const;
    // For each target. Until it `is_reached`, the `inactive` cables may have no route either.
    void note_target(const RoutedFabric& routed, const std::vector<CableId>& inactive, bool is_reached);
    // The switches hold its multicast trees too.
    void note_settled(const RoutedFabric& routed);

private:
    void add_spare(const PortKey& end);

    DrainRecord record_;
    std::vector<ListedParts> unknown_lines_;
};

// Why the tables do not let the part be pulled. Empty if they do.
std::string what_keeps(const RoutedFabric& routed, const SwitchGraph& usable, const Drain& drain);

}  // namespace ibweave
