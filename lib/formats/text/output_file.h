// Files that appear whole or not at all, also on a full disk or a signal.
#pragma once

#include <filesystem>
#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "base/interrupt_guard.h"

namespace ibweave {

// Is written under a hidden name beside its path, which is removed if it is dropped before commit().
// A path that is a device or a pipe, such as /dev/stdout, is written directly. Failures throw Error.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view text);
    // The new contents then outlast a power cut.
    void commit();

private:
    friend class OutputFolder;
    void flush();
    // All of commit() that can run out of space.
    void stage();
    void publish();
    [[noreturn]] void fail() const;

    std::filesystem::path path_;
    std::filesystem::path staged_path_;  // empty once it is published
    std::string pending_;
    int descriptor_ = -1;
    bool direct_ = false;
};

void write_file(const std::filesystem::path& path, std::string_view text);

// Files that replace their predecessors together. While it lives, SIGINT, SIGTERM and SIGHUP take effect only
// once the folder is as it was before or wholly new. One at a time in a process.
class OutputFolder {
public:
    // Creates the folder if need be.
    explicit OutputFolder(std::filesystem::path path);
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;
    ~OutputFolder();

    OutputFile& add(const std::string& name);
    // Does not wait for the disk. Also removes each of `stale_names` that was not added.
    void commit(const std::vector<std::string>& stale_names = {});

private:
    InterruptGuard guard_;
    std::filesystem::path path_;
    bool created_ = false;
    std::vector<std::string> added_;
    std::list<OutputFile> files_;
};

}  // namespace ibweave
