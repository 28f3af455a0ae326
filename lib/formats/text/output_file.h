// Files that appear whole or not at all, also on a full disk or a signal.
#pragma once

#include <csignal>
#include <filesystem>
#include <list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ibweave {

// Has no name until commit(), so nothing is left behind when it is dropped or the process dies.
// A path that is a device or a pipe, such as /dev/stdout, is written directly. Failures throw Error.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view text);
    void commit();

private:
    friend class OutputFolder;
    void open_unnamed();
    void flush();
    // All of commit() that can run out of space.
    void stage();
    void publish();
    [[noreturn]] void fail() const;

    std::filesystem::path path_;
    std::filesystem::path staged_path_;  // empty while the file has no name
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
    // Also removes each of `stale_names` that was not added.
    void commit(const std::vector<std::string>& stale_names = {});

private:
    std::filesystem::path path_;
    bool created_ = false;
    std::map<int, struct sigaction> usual_actions_;
    std::vector<std::string> added_;
    std::list<OutputFile> files_;
};

}  // namespace ibweave
