#include "formats/lists/job_list.h"

#include <map>
#include <optional>

#include "base/counts.h"
#include "base/printable.h"
#include "formats/lists/hostlist.h"
#include "formats/text/columns.h"
#include "formats/text/line_reader.h"
#include "formats/text/spreadsheet.h"

namespace ibweave {
namespace {

using Words = std::vector<std::string>;

// The first on a line is that of its columns. A blank stands for any number of blanks and tabs.
char first_separator(std::string_view line) {
    const std::size_t first = line.find_first_of(" \t,;|");
    const std::string_view after = trimmed(line.substr(std::min(first, line.size())));
    return after.find_first_of(",;|") == 0 ? after.front() : ' ';
}

// Brackets hold a hostlist's own commas.
Words job_columns(std::string_view line, char separator) {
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

// The columns of a line that a word takes.
struct Extent {
    std::size_t start = 0, end = 0;
};

std::vector<Extent> extents_of_words(std::string_view line, std::size_t indent) {
    std::vector<Extent> extents;
    for (Scanner rest(line); !rest.done();) {
        const std::size_t start = indent + line.size() - rest.rest().size();
        extents.push_back({start, start + rest.word().size()});
    }
    return extents;
}

// A job's name may hold blanks, so columns after it are counted from the end.
struct JobLayout {
    std::size_t columns = 2;
    std::size_t job = 0;
    std::optional<std::size_t> hosts = 1;
    std::optional<std::size_t> state{};
    std::optional<std::size_t> name{};
    char separator = ' ';
    bool is_of_lsf = false;

    // Empty where the row is too short.
    std::string cell(std::optional<std::size_t> column, const Words& words) const {
        std::size_t at = column.value_or(words.size());
        if (separator == ' ' && !is_of_lsf && name && at > *name && words.size() > columns)
            at += words.size() - columns;
        return at < words.size() ? words[at] : "";
    }
};

std::optional<JobLayout> layout_in_header(std::string_view line) {
    char separator = first_separator(line);
    if (separator == ' ' && line.find('\t') != std::string_view::npos &&
        line.find("\t\t") == std::string_view::npos && line.find("  ") == std::string_view::npos)
        separator = '\t';
    const Words words = job_columns(line, separator);
    const auto column = [&](std::initializer_list<std::string_view> names) {
        return find_column(words, names);
    };
    const auto job = column({"jobid", "jobidraw", "job", "id"});
    auto hosts = column({"nodelist", "nodelist(reason)", "hostlist", "hosts", "exechost"});
    if (!hosts && words.size() == 2) hosts = column({"nodes"});
    if (!job || (!hosts && !column({"jobid", "jobidraw"}))) return std::nullopt;
    return JobLayout{words.size(),
                     *job,
                     hosts,
                     column({"st", "state", "stat"}),
                     column({"name", "jobname"}),
                     separator,
                     column({"exechost"}).has_value()};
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
        return is_any_of(word, {"squeue", "sacct", "bjobs", "cat", "$", "%", ">"}) || word.ends_with('$') ||
               (word.size() > 1 && word.ends_with('#'));
    });
}

bool says_running(std::string_view state) {
    return is_any_of(state, {"r", "run", "running", "cf", "configuring"});
}

// A job's number may have brackets too, but starts with a digit.
bool is_bare_hostlist(std::string_view line) {
    const std::size_t bracket = line.find('[');
    return bracket > 0 && bracket < line.find_first_of(" \t,;|") &&
           line.find_first_of(" \t") == std::string_view::npos && !Scanner(line).decimal();
}

// The server on a line of a host file: "n01", "n01:8" or "n01 slots=8". Empty for any other line.
std::string host_file_server(const Words& words) {
    const auto is_setting = [](const std::string& word) {
        return word.empty() || word.find('=') != std::string::npos;
    };
    const auto comment =
        std::ranges::find_if(words, [](const std::string& word) { return word.starts_with('#'); });
    if (Scanner(words.front()).decimal() || comment == words.begin() ||
        !std::all_of(words.begin() + 1, comment, is_setting))
        return "";
    return words.front().substr(0, words.front().find(':'));
}

// From "16*n01:n02:n02".
std::string lsf_hostlist(std::string_view hosts) {
    std::string list;
    for (const std::string& entry : job_columns(hosts, ':')) list += entry.substr(entry.find('*') + 1) + ',';
    return list;
}

class JobListReader {
public:
    JobListReader(const std::filesystem::path& path, bool may_wait)
        : lines_(path, {kListLimits.bytes, may_wait}, unused_) {}

    JobList read() {
        while (lines_.next()) {
            const std::string_view line = lines_.line();
            if (line.find_first_not_of("-=+ \t,;|\"") == std::string_view::npos || line.starts_with('#'))
                continue;
            if (const std::optional<JobLayout> layout = layout_in_header(line)) {
                take_header(*layout);
            } else if (header_) {
                const std::string_view empty_cells = header_->separator == '\t' ? lines_.indent() : "";
                const Words words = job_columns(fmt::format("{}{}", empty_cells, line), header_->separator);
                if (!is_prompt(words)) add_row_below_header(words, *header_);
            } else {
                take_bare_line(line);
            }
        }
        if (!jobs_.empty()) return {lines_.name(), std::move(jobs_)};
        if (first_without_hosts_ > 0) refuse_empty_hosts(first_without_hosts_);
        if (host_file_.servers.empty()) return {lines_.name(), {}};
        return {lines_.name(), {std::move(host_file_)}};
    }

private:
    void take_header(const JobLayout& layout) {
        if (!layout.hosts)
            lines_.fail(
                "the table has no column NodeList or EXEC_HOST; print the list with `squeue -h -t running -o "
                "'%i %N'`");
        // What stands above the first header is a title.
        if (!header_) {
            jobs_.clear();
            places_.clear();
            host_file_.servers.clear();
        }
        header_ = layout;
        headings_ = extents_of_words(lines_.line(), lines_.indent().size());
    }

    void take_bare_line(std::string_view line) {
        if (is_bare_hostlist(line))
            lines_.fail("this hostlist has no job before it; print the list with `squeue -o '%i %N'`");
        const Words words = job_columns(line, first_separator(line));
        if (line.ends_with(')') || is_prompt(words)) return;
        const std::string server = host_file_server(words);
        if (server.empty()) return add_row(words, layout_of_row(words));
        if (host_file_.line == 0) host_file_.line = lines_.number();
        if (host_file_.servers.empty() || host_file_.servers.back() != server)
            add_servers(host_file_, server);
    }

    [[noreturn]] void refuse_empty_hosts(unsigned line) const {
        throw Error("{}: the job's NodeList is empty; print the list with `squeue -h -t running -o '%i %N'`",
                    lines_.place(line));
    }

    // Blanks do not show which cells are empty, but the places of the others do.
    Words under_headings(const Words& words) const {
        const std::vector<Extent> extents = extents_of_words(lines_.line(), lines_.indent().size());
        Words cells(headings_.size());
        std::size_t column = 0;
        for (std::size_t i = 0; i < std::min(words.size(), extents.size()); ++i, ++column) {
            while (cells.size() - column > words.size() - i && headings_[column].end <= extents[i].start)
                ++column;
            cells[column] = words[i];
        }
        return cells;
    }

    void add_row_below_header(const Words& words, const JobLayout& layout) {
        // bjobs gives each further host a line.
        if (layout.is_of_lsf && words.size() == 1) {
            if (continued_) add_servers(jobs_[*continued_], lsf_hostlist(words[0]));
            return;
        }
        continued_.reset();
        if (layout.separator != ' ' || words.size() >= headings_.size()) return add_row(words, layout);
        const Words cells = under_headings(words);
        if (says_running(layout.cell(layout.hosts, cells))) refuse_empty_hosts(lines_.number());
        add_row(cells, layout);
    }

    void add_row(const Words& words, const JobLayout& layout) {
        if (layout.state && !says_running(layout.cell(layout.state, words))) return;
        std::string list = layout.cell(layout.hosts, words);
        if (list.starts_with('(') || Scanner(list).eat("none assigned") || list == "None") return;
        if (list.empty() && layout.state) refuse_empty_hosts(lines_.number());
        // Without a state, the job may be waiting.
        if (list.empty() && header_ && first_without_hosts_ == 0) first_without_hosts_ = lines_.number();
        for (std::size_t i = layout.columns; layout.hosts == layout.columns - 1 &&
                                             (!layout.name || layout.separator != ' ') && i < words.size();
             ++i) {
            if (words[i].starts_with('#')) break;
            list += "," + words[i];
        }
        if (list.ends_with('+')) lines_.fail("the NodeList is cut short; run sacct with --parsable2");
        if (list.find_first_not_of(", ") != std::string::npos)
            add_job(layout.cell(layout.job, words), layout.is_of_lsf ? lsf_hostlist(list) : list);
    }

    void add_job(const std::string& name, const std::string& list) {
        // sacct lists the steps of a job after it, as 7301.batch or 7301.0.
        const std::size_t dot = name.find('.');
        if (dot != std::string::npos && places_.contains(name.substr(0, dot))) return;
        const auto [place, is_new] = places_.try_emplace(name, jobs_.size());
        if (is_new) jobs_.push_back({lines_.number(), name, {}});
        continued_ = place->second;
        add_servers(jobs_[place->second], list);
    }

    void add_servers(JobLine& job, const std::string& list) {
        std::vector<std::string> servers;
        try {
            servers = expand_hostlist(list);
        } catch (const Error& error) {
            lines_.fail("{}", error.what());
        }
        servers.erase(std::unique(servers.begin(), servers.end()), servers.end());
        if ((server_count_ += servers.size()) > kMaxJobServers) {
            lines_.fail(
                "the jobs have more than the limit of {} servers together; list only those that matter",
                count_text(kMaxJobServers));
        }
        std::ranges::move(servers, std::back_inserter(job.servers));
    }

    Warnings unused_;
    LineReader lines_;
    std::optional<JobLayout> header_;
    std::vector<Extent> headings_;
    std::vector<JobLine> jobs_;
    JobLine host_file_{0, "hosts", {}};  // counts only if no line has a job
    std::map<std::string, std::size_t> places_;
    std::optional<std::size_t> continued_;  // the job of the row before
    unsigned first_without_hosts_ = 0;
    std::size_t server_count_ = 0;
};

}  // namespace

JobList read_job_list(const std::filesystem::path& path, bool may_wait) {
    return JobListReader(path, may_wait).read();
}

}  // namespace ibweave
