#include "frontend/read_files.h"

#include <fstream>

#include "base/printable.h"

namespace ibweave {
namespace {

void read_into(std::optional<ListFile>& list, const std::string& path, bool) {
    list = read_list_file(path);
}

void read_into(std::optional<JobList>& jobs, const std::string& path, bool may_wait) {
    jobs = read_job_list(path, may_wait);
}

void read_into(std::optional<FlowList>& flows, const std::string& path, bool may_wait) {
    flows = read_flow_list(path, may_wait);
}

}  // namespace

OperatorFiles read_what_can_be_read(OperatorFiles files) {
    const auto read = [](auto& file) {
        try {
            if (!file.path.empty()) read_into(file.contents, file.path, false);
        } catch (const Error& failure) {
            file.fault = failure.what();
        }
    };
    OperatorFiles::for_each(read, files);
    return files;
}

OperatorFiles read_or_throw(OperatorFiles files) {
    if (files.jobs.path == "-" && files.traffic.path == "-")
        throw Error(
            "only one of --jobs-file and --traffic-file can be standard input; save the other in a file");
    const auto read = [](auto& file) {
        if (!file.path.empty()) read_into(file.contents, file.path, true);
    };
    OperatorFiles::for_each(read, files);
    return files;
}

std::optional<StateFile> read_state_file(const std::filesystem::path& path) {
    std::error_code failure;
    const std::uintmax_t size = file_size(path, failure);
    if (failure) return std::nullopt;
    // One byte more than the limit is enough to refuse it.
    std::string text(std::min<std::uintmax_t>(size, kLargestState + 1), '\0');
    std::ifstream(path).read(text.data(), static_cast<std::streamsize>(text.size()));
    return StateFile{printable(path.string()), std::move(text)};
}

}  // namespace ibweave
