// Which files of a folder of dumps hold what.
#pragma once

#include <filesystem>
#include <map>
#include <vector>

namespace ibweave {

// In the order of reading.
enum class Content { Topology, Unicast, Adaptive, Multicast, Sl2Vl, Arbitration, ServiceLevels };

inline constexpr const char* kTopologyName = "fabric.ibnetdiscover";
inline constexpr const char* kSubnetListName = "opensm-subnet.lst";
inline constexpr const char* kLftsName = "opensm-lfts.dump";
inline constexpr const char* kFdbsName = "opensm.fdbs";
inline constexpr const char* kMcfdbsName = "opensm.mcfdbs";
inline constexpr const char* kSl2vlName = "opensm-sl2vl.dump";
inline constexpr const char* kSlvlName = "ibdmchk.slvl";
inline constexpr const char* kPathSlsName = "ibdmchk.psl";
inline constexpr const char* kVlarbName = "vlarb.dump";
inline constexpr const char* kUnansweredName = "unanswered.txt";
inline constexpr const char* kCountersName = "port-counters.csv";
inline constexpr const char* kBasisName = "ibweave-basis.json";
inline constexpr const char* kHostOrderName = "ibweave-ca-order.dump";

using FolderContents = std::map<Content, std::vector<std::filesystem::path>>;

// For each content, the file with OpenSM's or our name; failing that, the best of ibdiagnet's; failing that,
// all the files in the best format present.
FolderContents survey_folder(const std::filesystem::path& folder);

// The files in which to look for the folder's topology: one, or ibdiagnet's, best first. Empty if it has
// none. Throws Error when it has several that need not be of one fabric.
std::vector<std::filesystem::path> topology_choices(const std::filesystem::path& folder);

// Its regular files, in order of name, but for hidden ones. Throws Error.
std::vector<std::filesystem::path> visible_files(const std::filesystem::path& folder);

// False for "-", and for a path that cannot be examined.
bool is_folder(const std::filesystem::path& path);

}  // namespace ibweave
