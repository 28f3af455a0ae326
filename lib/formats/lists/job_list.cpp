#include "formats/lists/job_list.h"

#include <algorithm>
#include <map>

#include "base/counts.h"
#include "formats/lists/hostlist.h"
#include "formats/text/spreadsheet.h"

namespace ibweave {
namespace {

using Words = std::vector<std::string>;

// The first separator on a line is that of its columns. Brackets hold a hostlist's own commas.
Words job_columns(std::string_view line) {
    const std::size_t first = line.find_first_of(" \t,;|");
    const std::string_view after = trimmed(line.substr(std::min(first, line.size())));
    const char separator = after.find_first_of(",;|") == 0 ? after.front() : ' ';
    if (separator != ' ' && line.find('"') != std::string_view::npos)
        return spreadsheet_cells(line, separator);
    Words words{""};
    bool is_in_bracket = false;
    for (const char letter : line) {
        is_in_bracket = separator == ',' && (letter == '[' || (is_in_bracket && letter != ']'));
        if (separator == ' ' ? !is_blank(letter) : letter != separator || is_in_bracket) {
            words.back() += letter;
        } else if (separator != ' ' || !words.back().empty()) {
            words.emplace_back();
        }
    }
    for (std::string& word : words) word = std::string(unquoted(word));
    return words;
}

// A job's name may hold blanks, so columns after it are counted from the end.
struct JobLayout {
    std::size_t columns = 2;
    std::size_t job = 0;
    std::size_t hosts = 1;
    std::optional<std::size_t> state{};
    std::optional<std::size_t> name{};

    std::size_t place(std::size_t column, const Words& words) const {
        return name && column > *name && words.size() > columns ? column + words.size() - columns : column;
    }
};

std::optional<JobLayout> layout_in_header(const Words& words) {
    const auto column = [&](std::initializer_list<std::string_view> names) -> std::optional<std::size_t> {
        const auto found =
            std::ranges::find_if(words, [&](const std::string& word) { return is_any_of(word, names); });
        return found == words.end() ? std::nullopt : std::optional<std::size_t>(found - words.begin());
    };
    const auto job = column({"jobid", "job", "job_id", "id"});
    auto hosts = column({"nodelist", "nodelist(reason)", "hostlist", "hosts"});
    if (!hosts && words.size() == 2) hosts = column({"nodes"});
    if (!job || !hosts) return std::nullopt;
    return JobLayout{words.size(), *job, *hosts, column({"st", "state"}), column({"name", "jobname"})};
}

// Without a header: JOBID PARTITION NAME USER ST TIME NODES NODELIST(REASON), or with a limit after the time.
JobLayout layout_of_row(const Words& words) {
    constexpr std::size_t kUsual = 8, kStateColumn = 4;
    const auto is_time = [&](std::size_t from_end) {
        const std::string& word = words[words.size() - from_end];
        return word.find(':') != std::string::npos || is_any_of(word, {"unlimited", "invalid"});
    };
    if (words.size() < kUsual || !is_time(3)) return {};
    const std::size_t columns = kUsual + (words.size() > kUsual && is_time(4) ? 1 : 0);
    return {columns, 0, columns - 1, kStateColumn, 2};
}

bool is_prompt(const Words& words) {
    return !Scanner(words.front()).decimal() && std::ranges::any_of(words, [](const std::string& word) {
        return is_any_of(word, {"squeue", "cat", "$", "%", ">"}) || word.ends_with('$') ||
               word.ends_with('#');
    });
}

// A job's number may have brackets too, but starts with a digit.
bool is_bare_hostlist(std::string_view line) {
    const std::size_t bracket = line.find('[');
    return bracket > 0 && bracket < line.find_first_of(" \t,;|") &&
           line.find_first_of(" \t") == std::string_view::npos && !Scanner(line).decimal();
}

class JobListReader {
public:
    JobListReader(const std::filesystem::path& path, bool may_wait)
        : lines_(path, {kListLimits.bytes, may_wait}, unused_) {}

    JobList read() {
        while (lines_.next()) {
            const std::string_view line = lines_.line();
            if (line.empty() || line.starts_with('#')) continue;
            const Words words = job_columns(line);
            if (const std::optional<JobLayout> layout = layout_in_header(words)) {
                // What stands above the first header is a title.
                if (!header_) {
                    jobs_.clear();
                    places_.clear();
                }
                header_ = layout;
            } else if (is_bare_hostlist(line)) {
                lines_.fail("this hostlist has no job before it; print the list with `squeue -o '%i %N'`");
            } else if (!line.ends_with(')') && !is_prompt(words)) {
                add_row(words, header_ ? *header_ : layout_of_row(words));
            }
        }
        return {lines_.name(), std::move(jobs_)};
    }

private:
    void add_row(const Words& words, const JobLayout& layout) {
        const std::size_t hosts = layout.place(layout.hosts, words);
        // Without a list, a job is still waiting.
        if (words.size() < layout.columns) return;
        if (layout.state &&
            !is_any_of(words[layout.place(*layout.state, words)], {"r", "running", "cf", "configuring"}))
            return;
        std::string list = words[hosts];
        for (std::size_t i = hosts + 1; layout.hosts + 1 == layout.columns && i < words.size(); ++i) {
            if (words[i].starts_with('#')) break;
            list += "," + words[i];
        }
        std::vector<std::string> servers;
        try {
            servers = expand_hostlist(list);
        } catch (const Error& error) {
            lines_.fail("{}", error.what());
        }
        if ((server_count_ += servers.size()) > kMaxJobServers) {
            lines_.fail(
                "the jobs have more than the limit of {} servers together; list only those that matter",
                count_text(kMaxJobServers));
        }
        if (!servers.empty()) add_servers(words[layout.place(layout.job, words)], std::move(servers));
    }

    void add_servers(const std::string& name, std::vector<std::string> servers) {
        const auto [place, is_new] = places_.try_emplace(name, jobs_.size());
        if (is_new) jobs_.push_back({lines_.number(), name, {}});
        std::ranges::move(servers, std::back_inserter(jobs_[place->second].servers));
    }

    Warnings unused_;
    LineReader lines_;
    std::optional<JobLayout> header_;
    std::vector<JobLine> jobs_;
    std::map<std::string, std::size_t> places_;
    std::size_t server_count_ = 0;
};

}  // namespace

JobList read_job_list(const std::filesystem::path& path, bool may_wait) {
    return JobListReader(path, may_wait).read();
}

}  // namespace ibweave
