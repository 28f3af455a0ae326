#include "process/scratch_folder.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>

#include "base/error.h"

namespace ibweave {
namespace {

// Runs between fork and exec, so it allocates nothing.
[[noreturn]] void run_janitor(int leases, const char* folder) {
    setsid();
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, nullptr);
    dup2(leases, STDIN_FILENO);
    closefrom(STDERR_FILENO + 1);
    char none = 0;
    while (read(STDIN_FILENO, &none, 1) > 0) {
    }
    execl("/bin/rm", "rm", "-rf", "--", folder, nullptr);
    _exit(1);
}

}  // namespace

ScratchFolder::ScratchFolder() {
    std::string name = std::filesystem::absolute(std::filesystem::temp_directory_path() / "ibweave-XXXXXX");
    if (mkdtemp(name.data()) == nullptr) {
        throw Error("cannot make {}: {}; set TMPDIR to a folder that you can write", name,
                    std::strerror(errno));
    }
    path_ = name;
    int ends[2] = {-1, -1};
    if (pipe2(ends, O_CLOEXEC) == 0) janitor_ = fork();
    if (janitor_ == 0) run_janitor(ends[0], name.c_str());
    const int cause = errno;
    close(ends[0]);
    lease_ = ends[1];
    if (janitor_ < 0) {
        close(lease_);
        rmdir(name.c_str());
        throw Error("cannot start a process: {}; check `ulimit -u` and `ulimit -n`", std::strerror(cause));
    }
}

ScratchFolder::~ScratchFolder() {
    close(lease_);
    while (waitpid(janitor_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

std::filesystem::path ScratchFolder::write(const std::string& name, std::string_view text) const {
    std::filesystem::path file = path_ / name;
    std::ofstream out(file, std::ios::binary);
    if (!(out << text << std::flush)) {
        throw Error("cannot write {}: {}; set TMPDIR to a folder with room", file.string(),
                    std::strerror(errno));
    }
    return file;
}

std::string ScratchFolder::read(const std::string& name, std::size_t from) const {
    std::ifstream in(path_ / name, std::ios::binary);
    in.seekg(static_cast<std::streamoff>(from));
    std::ostringstream text;
    text << in.rdbuf();
    return std::move(text).str();
}

}  // namespace ibweave
