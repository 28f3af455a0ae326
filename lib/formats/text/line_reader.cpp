#include "formats/text/line_reader.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/printable.h"

namespace ibweave {
namespace {

constexpr std::size_t kReadBufferBytes = 4 * kMaxLineBytes;
constexpr std::string_view kControlSequence = "\x1B[";
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

Error unreadable(const std::string& name) {
    return Error("cannot read {}: {}", name, std::generic_category().message(errno));
}

Error oversized(const std::string& name, FileLimits limits) {
    return Error("{} is larger than the limit of {} MiB; check that it is the right file", name,
                 limits.bytes / kMebibyte);
}

}  // namespace

std::string file_name(const std::filesystem::path& path) {
    return path == "-" ? "standard input" : printable(path.string());
}

LineReader::LineReader(const std::filesystem::path& path, FileLimits limits, Warnings& warnings)
    : name_(file_name(path)),
      limits_(limits),
      warnings_(name_, warnings),
      buffer_(new char[kReadBufferBytes]),
      unread_(buffer_.get(), 0) {
    struct stat status {};
    const bool is_standard_input = limits.may_wait && path == "-";
    if (!is_standard_input) {
        if (stat(path.c_str(), &status) != 0) throw unreadable(name_);
        if (!limits.may_wait && !S_ISREG(status.st_mode)) {
            throw Error("{} is not a regular file; name one that is", name_);
        }
        if (static_cast<std::uint64_t>(status.st_size) > limits.bytes) throw oversized(name_, limits);
    }
    descriptor_ = is_standard_input
                      ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                      : open(path.c_str(), O_RDONLY | O_CLOEXEC | (limits.may_wait ? 0 : O_NONBLOCK));
    if (descriptor_ < 0) throw unreadable(name_);
}

LineReader::~LineReader() {
    close(descriptor_);
}

bool LineReader::next_after_refill() {
    while (!ends_abruptly_ && refill()) {
        if (unread_.find('\n') != std::string_view::npos) return next();
    }
    if (unread_.empty()) {
        line_ = {};
        return false;
    }
    if (number_ == 0 && trimmed(unread_).find('\r') != std::string_view::npos) {
        throw Error("{} has lines that end in CR alone; convert it with `tr '\\r' '\\n'`", name_);
    }
    ends_abruptly_ = true;
    take_line(unread_.size());
    return true;
}

bool LineReader::refill() {
    const std::size_t kept = unread_.size();
    if (kept > kMaxLineBytes) take_line(kept);
    std::memmove(buffer_.get(), unread_.data(), kept);
    ssize_t count = 0;
    do {
        count = read(descriptor_, buffer_.get() + kept, kReadBufferBytes - kept);
    } while (count < 0 && errno == EINTR);
    if (count < 0) throw unreadable(name_);
    unread_ = {buffer_.get(), kept + count};
    if (bytes_read_ == 0) {
        if (unread_.starts_with("\xFF\xFE") || unread_.starts_with("\xFE\xFF")) {
            throw Error("{} is in UTF-16; convert it with `iconv -f UTF-16 -t UTF-8`", name_);
        }
        if (unread_.starts_with("\xEF\xBB\xBF")) unread_.remove_prefix(3);
    }
    bytes_read_ += count;
    if (bytes_read_ > limits_.bytes) throw oversized(name_, limits_);
    if (unread_.find('\0') != std::string_view::npos) {
        throw Error(
            "{} holds NUL bytes, so it is not plain text; unpack it if it is compressed, or save it as UTF-8",
            name_);
    }
    may_need_cleaning_ = unread_.find(kControlSequence) != std::string_view::npos ||
                         unread_.find(kNoBreakSpace) != std::string_view::npos;
    return count > 0;
}

void LineReader::clean_line() {
    cleaned_line_.clear();
    for (std::string_view left = line_; !left.empty();) {
        std::size_t used = 1;
        if (left.starts_with(kNoBreakSpace)) {
            cleaned_line_ += ' ';
            used = kNoBreakSpace.size();
        } else if (const std::size_t end =
                       left.starts_with(kControlSequence) ? left.find_first_not_of("0123456789;?", 2) : 0;
                   end > 0 && end < left.size() && left[end] >= '@') {
            used = end + 1;
        } else {
            cleaned_line_ += left[0];
        }
        left.remove_prefix(used);
    }
    line_ = trimmed(cleaned_line_);
}

void LineReader::skip() {
    bytes_skipped_ += whole_line_.size() + 1;
    if (bytes_skipped_ > kMaxSkippedBytes) {
        fail("more than the limit of {} MiB is not in the expected format; check that it is the right file",
             kMaxSkippedBytes / kMebibyte);
    }
}

void LineReader::refuse(const std::string& cause) const {
    throw Error("{}:{}: {}{}", name_, number_,
                ends_abruptly_ ? "the file ends in mid-line and looks truncated: " : "", cause);
}

void LineReader::refuse_number(Number found, std::string_view what, std::uint64_t most) const {
    if (found) fail("{} is above the limit of {} for {}; correct the line", *found, most, what);
    fail("expected {} in \"{}\"; correct the line", what, printable(line_.substr(0, 100)));
}

void LineReader::refuse_long_line() const {
    fail("the line is longer than the limit of {} bytes; check that it is the right file", kMaxLineBytes);
}

}  // namespace ibweave
