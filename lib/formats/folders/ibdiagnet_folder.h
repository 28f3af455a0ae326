// The files that one run of ibdiagnet leaves. They go by name, since several that we do not need, such as
// .vl2vl and .rn, look like tables.
#pragma once

#include "formats/folders/folder.h"

namespace ibweave {

// Whether it is called ibdiagnet2.* or ibdiagnet.*, or like a .db_csv beside it.
bool is_ibdiagnet_file(const std::filesystem::path& file);

// The files of the same run as `file` that hold that content, best first. Those with only a heading do not.
std::vector<std::filesystem::path> ibdiagnet_files_beside(const std::filesystem::path& file, Content content);

}  // namespace ibweave
