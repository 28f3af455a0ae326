// Text files line by line, within limits, and messages that name the file and the line.
#pragma once

#include <cstring>
#include <filesystem>
#include <memory>

#include "base/error.h"
#include "fabric/ids.h"
#include "formats/text/scanner.h"
#include "formats/text/warnings.h"

namespace ibweave {

inline constexpr std::uint64_t kMebibyte = 1 << 20;
inline constexpr std::size_t kMaxLineBytes = 65536;
// Banners, prompts, comments and whatever else a reader skips.
inline constexpr std::uint64_t kMaxSkippedBytes = 16 * kMebibyte;

struct FileLimits {
    std::uint64_t bytes = 0;
    bool may_wait = false;  // for a pipe, or for standard input as "-"
};

inline constexpr FileLimits kListLimits{16 * kMebibyte, false};
inline constexpr FileLimits kTopologyLimits{256 * kMebibyte, true};
// Most of an ibdiagnet2.db_csv is counters and cable data.
inline constexpr FileLimits kDatabaseLimits{4096 * kMebibyte, true};
inline constexpr FileLimits kTablesLimits{65536 * kMebibyte, true};

// As messages name it.
std::string file_name(const std::filesystem::path& path);

class LineReader {
public:
    LineReader(const std::filesystem::path& path, FileLimits limits, Warnings& warnings);
    LineReader(const LineReader&) = delete;
    LineReader& operator=(const LineReader&) = delete;
    ~LineReader();

    // Moves to the next line; false at the end. Throws Error on what is not text or passes a limit.
    bool next() {
        const void* found = std::memchr(unread_.data(), '\n', unread_.size());
        if (found == nullptr) return next_after_refill();
        next_of_size(static_cast<const char*>(found) - unread_.data());
        return true;
    }
    // Some of the text after the line, as next() would find it; maybe none. For a reader that knows what to
    // expect.
    std::string_view ahead() const { return may_need_cleaning_ ? std::string_view() : unread_; }
    // As next(), where the first line end of ahead() is known to come after `size` bytes.
    void next_of_size(std::size_t size) {
        take_line(size);
        unread_.remove_prefix(1);
    }
    // Counts the line against kMaxSkippedBytes.
    void skip();

    // Without the blanks at either end, a terminal's colour codes, or no-break spaces. Valid until next().
    std::string_view line() const { return line_; }
    // The blanks before it.
    std::string_view indent() const { return whole_line_.substr(0, whole_line_.find_first_not_of(" \t")); }
    unsigned number() const { return number_; }
    const std::string& name() const { return name_; }
    // Whether the line is the last, and lacks its line end.
    bool ends_abruptly() const { return ends_abruptly_; }

    template <class... Args>
    [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
        refuse(fmt::format(format, std::forward<Args>(args)...));
    }
    // The file and an earlier line, as messages start.
    std::string place(unsigned line) const { return fmt::format("{}:{}", name_, line); }
    // Only a file's first few warnings are kept.
    template <class... Args>
    void warn(fmt::format_string<Args...> format, Args&&... args) {
        warn_at(number_, fmt::format(format, std::forward<Args>(args)...));
    }
    void warn_at(unsigned line, const std::string& text) { warnings_.add(line, text); }

    // The number that the line must hold at this point.
    std::uint64_t need(Number found, std::string_view what, std::uint64_t most) const {
        if (!found || *found > most) refuse_number(found, what, most);
        return *found;
    }
    Guid need_guid(Number found) const { return Guid{need(found, "a GUID", UINT64_MAX)}; }
    Port need_port(Number found) const { return static_cast<Port>(need(found, "a port number", kMaxPorts)); }
    Lid need_lid(Number found) const {
        return static_cast<Lid>(need(found, "a unicast LID", kMaxUnicastLid));
    }

private:
    void take_line(std::size_t size) {
        ++number_;
        if (size > kMaxLineBytes) refuse_long_line();
        whole_line_ = unread_.substr(0, size);
        line_ = trimmed(whole_line_);
        unread_.remove_prefix(size);
        if (may_need_cleaning_) clean_line();
    }
    void clean_line();
    bool next_after_refill();
    bool refill();
    [[noreturn]] void refuse(const std::string& cause) const;
    [[noreturn]] void refuse_number(Number found, std::string_view what, std::uint64_t most) const;
    [[noreturn]] void refuse_long_line() const;

    std::string name_;
    FileLimits limits_;
    LineWarnings warnings_;
    std::unique_ptr<char[]> buffer_;
    std::string_view unread_;
    std::string_view whole_line_, line_;
    std::string cleaned_line_;
    std::uint64_t bytes_read_ = 0;
    std::uint64_t bytes_skipped_ = 0;
    unsigned number_ = 0;
    int descriptor_ = -1;
    bool ends_abruptly_ = false;
    bool may_need_cleaning_ = false;
};

}  // namespace ibweave
