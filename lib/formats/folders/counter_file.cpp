#include "formats/folders/counter_file.h"

#include <sys/stat.h>

#include "formats/counters/counter_draft.h"
#include "formats/folders/folder.h"
#include "formats/folders/ibdiagnet_folder.h"

namespace ibweave {
namespace {

// A host's metrics have much else before the counters.
constexpr std::size_t kMostLinesBeforeCounters = 20'000;

// Leaves the reader at the line that starts it.
const CounterFormat* find_counter_format(LineReader& lines, CounterDraft& draft) {
    while (lines.next() && lines.number() < kMostLinesBeforeCounters) {
        if (lines.line().starts_with('#')) draft.read_ibdiagnet_heading(lines.line());
        for (const CounterFormat* format : {&kPerfquery, &kIbqueryerrors, &kIbdiagnetPm, &kPmSections,
                                            &kPerfMgrText, &kPerfMgrTable, &kPrometheus}) {
            if (format->starts_with(lines.line())) return format;
        }
    }
    return nullptr;
}

bool holds_a_counter_format(const std::filesystem::path& file, CounterDraft& draft) {
    try {
        Warnings ignored;
        LineReader lines(file, kTablesLimits, ignored);
        return find_counter_format(lines, draft) != nullptr;
    } catch (const Error&) {
        return false;  // OpenSM dumps into /var/log, among files that are binary or not ours to read
    }
}

// Groups of files, of which the first that has counters is the sample: ours, ibdiagnet's best, or all others.
std::vector<std::vector<std::filesystem::path>> counter_files(const std::filesystem::path& folder,
                                                              CounterDraft& draft) {
    std::vector<std::vector<std::filesystem::path>> groups(3);
    for (const std::filesystem::path& file : visible_files(folder)) {
        if (file.filename() == kCountersName) return {{file}};
        if (!is_ibdiagnet_file(file)) {
            if (holds_a_counter_format(file, draft)) groups[2].push_back(file);
        } else if (file.extension() == ".db_csv" || file.extension() == ".pm") {
            groups[file.extension() == ".pm" ? 1 : 0].push_back(file);
        }
    }
    return groups;
}

}  // namespace

std::optional<CounterSample> read_counters(const std::filesystem::path& path, const Sides& sides,
                                           Warnings& warnings) {
    CounterDraft draft(sides);
    const std::vector<std::vector<std::filesystem::path>> alone{{path}};
    for (const std::vector<std::filesystem::path>& files :
         is_folder(path) ? counter_files(path, draft) : alone) {
        for (const std::filesystem::path& file : files) {
            LineReader lines(file, kDatabaseLimits, warnings);
            if (const CounterFormat* format = find_counter_format(lines, draft)) format->read(lines, draft);
        }
        if (!draft.has_counters()) continue;
        CounterSample sample = draft.finish(file_name(files.size() == 1 ? files[0] : path), warnings);
        if (struct stat status{};
            path != "-" && stat(files[0].c_str(), &status) == 0 && S_ISREG(status.st_mode))
            sample.saved = static_cast<double>(status.st_mtim.tv_sec) +
                           1e-9 * static_cast<double>(status.st_mtim.tv_nsec);
        return sample;
    }
    // An unpacked archive has the files one level down.
    if (is_folder(path / "ibdiagnet2") && path.filename() != "ibdiagnet2")
        return read_counters(path / "ibdiagnet2", sides, warnings);
    return std::nullopt;
}

}  // namespace ibweave
