#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace ibweave {

// A private temporary folder. A janitor process removes it once its owner and every Process that works in
// it are gone, so it disappears even after SIGKILL. It must outlive those Process objects.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    // Returns the file's full path.
    std::filesystem::path write(const std::string& name, std::string_view text) const;
    // The file from byte `from` on; empty while it does not exist.
    std::string read(const std::string& name, std::size_t from = 0) const;
    // The janitor waits until every copy of this descriptor is closed.
    int lease() const { return lease_; }

private:
    std::filesystem::path path_;
    int lease_ = -1;
    pid_t janitor_ = -1;
};

}  // namespace ibweave
