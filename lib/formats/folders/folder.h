// Which files of a folder of dumps hold what.
#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "formats/contents.h"

namespace ibweave {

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
