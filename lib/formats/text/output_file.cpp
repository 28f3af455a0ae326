#include "formats/text/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <utility>

#include "base/error.h"
#include "base/printable.h"

namespace ibweave {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kFlushBytes = 1 << 18;

// ibsim's library wraps open(), and would drop the mode.
int create_new_file(const fs::path& path) {
    return openat(AT_FDCWD, path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

// Makes a new name last. The file is in place by now, so a failure leaves the caller nothing to mend.
void sync_folder_of(const fs::path& file) {
    const int folder = open((file.parent_path() / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path_, ignored);
    const bool is_link = fs::is_symlink(path_, ignored);
    direct_ = fs::exists(status) &&
              (!fs::is_regular_file(status) || (is_link && path_.string().starts_with("/dev/")));
    if (direct_) {
        descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    } else {
        if (is_link && fs::exists(status)) path_ = fs::canonical(path_);
        staged_path_ = path_.parent_path() / fmt::format(".ibweave-{:08x}", std::random_device()());
        descriptor_ = create_new_file(staged_path_);
    }
    if (descriptor_ < 0) fail();
    if (!direct_ && fs::exists(status)) fchmod(descriptor_, static_cast<mode_t>(status.permissions()));
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) close(descriptor_);
    if (!staged_path_.empty()) unlink(staged_path_.c_str());
}

void OutputFile::write(std::string_view text) {
    pending_ += text;
    if (pending_.size() >= kFlushBytes) flush();
}

void OutputFile::flush() {
    if (InterruptGuard::has_caught_signal())
        throw Error("interrupted while writing {}", printable(path_.string()));
    for (std::string_view left = pending_; !left.empty();) {
        const ssize_t count = ::write(descriptor_, left.data(), left.size());
        if (count < 0 && errno != EINTR) fail();
        if (count > 0) left.remove_prefix(count);
    }
    pending_.clear();
}

void OutputFile::stage() {
    flush();
    if (close(std::exchange(descriptor_, -1)) != 0) fail();
}

void OutputFile::publish() {
    if (!direct_ && rename(staged_path_.c_str(), path_.c_str()) != 0) fail();
    staged_path_.clear();
}

void OutputFile::commit() {
    flush();
    if (!direct_ && fsync(descriptor_) != 0) fail();
    stage();
    publish();
    if (!direct_) sync_folder_of(path_);
}

void OutputFile::fail() const {
    const std::string cause = std::generic_category().message(errno);
    throw Error("cannot write {}: {}", printable(path_.string()), cause);
}

void write_file(const fs::path& path, std::string_view text) {
    OutputFile file(path);
    file.write(text);
    file.commit();
}

OutputFolder::OutputFolder(fs::path path) : path_(std::move(path)) {
    std::error_code error;
    created_ = fs::create_directories(path_, error);
    if (error) throw Error("cannot create the folder {}: {}", printable(path_.string()), error.message());
}

OutputFolder::~OutputFolder() {
    files_.clear();
    if (created_) rmdir(path_.c_str());
}

OutputFile& OutputFolder::add(const std::string& name) {
    added_.push_back(name);
    return files_.emplace_back(path_ / name);
}

void OutputFolder::commit(const std::vector<std::string>& stale_names) {
    for (OutputFile& file : files_) file.stage();
    for (OutputFile& file : files_) file.publish();
    created_ = false;
    for (const std::string& name : stale_names) {
        if (std::count(added_.begin(), added_.end(), name) == 0) fs::remove(path_ / name);
    }
}

}  // namespace ibweave
