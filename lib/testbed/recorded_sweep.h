#pragma once

#include <filesystem>

#include "fabric/tables.h"
#include "testbed/probe/record.h"

namespace ibweave {

struct RecordedSweep {
    Fabric fabric;  // what opensm found, with the LIDs and VLs that it set
    Tables tables;  // what the switches acknowledged, and the SLs that the engine hands out
    double engine_seconds = 0;
    std::vector<probe::BlockRecord> blocks{};  // since the first trap, in the order of their acknowledgements
};

// Reads the probe's record of a sweep over `simulated`, which supplies names, port GUIDs and link rates.
RecordedSweep read_recorded_sweep(const std::filesystem::path& file, const FabricPlan& simulated);

}  // namespace ibweave
