// OpenSM's partitions.conf:
//
//   Default=0x7fff, ipoib : ALL, SELF=full ;
//   tenant-a=0x10, defmember=full : 0x0002c90300000071, 0x0002c90300000081=limited ;
#pragma once

#include <filesystem>

#include "fabric/partitions.h"
#include "formats/text/warnings.h"

namespace ibweave {

// The memberships that OpenSM would give the fabric's adapters. Throws Error with the line on a file that
// OpenSM would reject, and on an empty one.
PartitionRules read_partitions_conf(const std::filesystem::path& path, const Fabric& fabric,
                                    Warnings& warnings);

}  // namespace ibweave
