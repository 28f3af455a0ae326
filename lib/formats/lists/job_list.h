// Running jobs and their servers, as schedulers print them.
#pragma once

#include <string>
#include <vector>

#include "formats/text/line_reader.h"

namespace ibweave {

// Of all jobs together.
inline constexpr std::size_t kMaxJobServers = 262'144;

struct JobLine {
    unsigned line = 0;  // 0 if it is from no file
    std::string name;
    std::vector<std::string> servers;
    bool operator==(const JobLine&) const = default;
};

struct JobList {
    std::string source{};  // as messages name it
    std::vector<JobLine> jobs{};
};

// A job and its hostlist on each line, squeue's own columns, or a table of sacct or bjobs. A host file is one
// job, called "hosts". Jobs that are not running are left out. Throws Error with the file and the line.
JobList read_job_list(const std::filesystem::path& path, bool may_wait);

}  // namespace ibweave
