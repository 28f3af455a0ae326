// What the files of a folder of dumps can hold, and the names under which OpenSM and we write them.
#pragma once

namespace ibweave {

// In the order of reading.
enum class Content { Topology, Unicast, Adaptive, Multicast, Sl2Vl, Arbitration, PKeys, ServiceLevels };

inline constexpr const char* kTopologyName = "fabric.ibnetdiscover";
inline constexpr const char* kSubnetListName = "opensm-subnet.lst";
inline constexpr const char* kLftsName = "opensm-lfts.dump";
inline constexpr const char* kFdbsName = "opensm.fdbs";
inline constexpr const char* kMcfdbsName = "opensm.mcfdbs";
inline constexpr const char* kSl2vlName = "opensm-sl2vl.dump";
inline constexpr const char* kSlvlName = "ibdmchk.slvl";
inline constexpr const char* kPathSlsName = "ibdmchk.psl";
inline constexpr const char* kVlarbName = "vlarb.dump";
inline constexpr const char* kPKeysName = "ports.pkey";
inline constexpr const char* kPartitionsConfName = "partitions.conf";
inline constexpr const char* kUnansweredName = "unanswered.txt";
inline constexpr const char* kCountersName = "port-counters.csv";
inline constexpr const char* kStateName = "ibweave-basis.json";
inline constexpr const char* kHostOrderName = "ibweave-ca-order.dump";

}  // namespace ibweave
