// Slurm's lists of hosts: a1,n[08-10,12] is a1, n08, n09, n10 and n12, and several brackets multiply.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ibweave {

inline constexpr std::size_t kMaxListedHosts = 65'536;
inline constexpr std::size_t kLongestHostName = 255;

// In the order written. Blanks part names as commas do. Throws Error, before it expands anything that passes
// a limit.
std::vector<std::string> expand_hostlist(std::string_view list, std::size_t most = kMaxListedHosts);

}  // namespace ibweave
