#include "frontend/counter_samples.h"

#include "formats/folders/counter_file.h"
#include "formats/folders/fabric_file.h"
#include "formats/folders/folder.h"
#include "formats/text/line_reader.h"

namespace ibweave {
namespace {

// A folder's own topology has the LIDs by which its counters may name the ports.
std::optional<CounterSample> read_sample(const Sides& sides, const std::filesystem::path& path,
                                         Warnings& warnings) {
    if (!is_folder(path) || survey_folder(path)[Content::Topology].empty())
        return read_counters(path, sides, warnings);
    const Fabric fabric = read_fabric(path, {}, warnings);
    const Sides own(fabric);
    const std::optional<CounterSample> sample = read_counters(path, own, warnings);
    if (!sample) return std::nullopt;
    CounterSample carried = sample->carried(own, sides);
    if (carried.port_count() + carried.uncabled.size() == 0 && sample->port_count() > 0)
        throw Error("{} is of another fabric; give two samples of the same one", file_name(path));
    return carried;
}

}  // namespace

std::optional<SampledActivity> read_activity(const Sides& sides, const std::filesystem::path& capture,
                                             const std::vector<std::string>& samples,
                                             std::optional<double> seconds, Warnings& warnings) {
    std::vector<CounterSample> read;
    // A pipe has been emptied by the reading of the fabric.
    if (std::error_code ignored;
        samples.size() < 2 && (is_folder(capture) || is_regular_file(capture, ignored))) {
        if (std::optional<CounterSample> own = read_counters(capture, sides, warnings))
            read.push_back(std::move(*own));
    }
    for (const std::string& path : samples) {
        std::optional<CounterSample> sample = read_sample(sides, path, warnings);
        if (!sample) throw Error("{} holds no port counters; {}", file_name(path), kCounterSourcesAdvice);
        read.push_back(std::move(*sample));
    }
    if (read.empty()) return std::nullopt;
    if (read.size() == 1) return {{{read[0].source}, counters::activity_in(sides, read[0], seconds)}};
    return {{{read[0].source, read[1].source}, counters::activity_between(sides, read[0], read[1], seconds)}};
}

}  // namespace ibweave
