#include "process/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <sstream>

#include "base/error.h"
#include "base/printable.h"

namespace ibweave {
namespace {

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (!changes.contains(std::string(*entry, std::strcspn(*entry, "=")))) entries.emplace_back(*entry);
    }
    for (const auto& [name, value] : changes) {
        if (!value.empty()) entries.push_back(fmt::format("{}={}", name, value));
    }
    return entries;
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

bool redirect(int descriptor, const std::string& file) {
    const int opened = open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    return opened >= 0 && dup2(opened, descriptor) >= 0;
}

// A group of its own keeps the terminal's Ctrl-C from the child, so the parent can end things in order.
bool tie_to(pid_t parent) {
    return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && setpgid(0, 0) == 0;
}

}  // namespace

std::filesystem::path find_program(const std::string& name) {
    if (name.find('/') != std::string::npos) return std::filesystem::absolute(name);
    const char* path = std::getenv("PATH");
    std::istringstream folders(fmt::format("{}:/usr/local/sbin:/usr/sbin", path ? path : "/usr/bin"));
    for (std::string folder; std::getline(folders, folder, ':');) {
        const std::filesystem::path file = std::filesystem::path(folder) / name;
        if (access(file.c_str(), X_OK) == 0 && is_regular_file(file)) return std::filesystem::absolute(file);
    }
    throw Error(
        "cannot find {} on PATH or in /usr/sbin; a simulated subnet needs the packages opensm, "
        "ibsim-utils and infiniband-diags",
        printable(name));
}

Process::Process(const Invocation& invocation, const ScratchFolder& folder) : folder_(folder) {
    static std::atomic<unsigned> started{0};
    std::vector<std::string> arguments = invocation.arguments;
    const std::filesystem::path program = find_program(arguments.at(0));
    name_ = program.filename();
    stem_ = fmt::format("{}-{}", name_, ++started);
    std::vector<std::string> environment = environment_with(invocation.environment);
    const std::vector<char*> argv = c_strings(arguments);
    const std::vector<char*> envp = c_strings(environment);
    const std::string output_file = stem_ + ".out";
    const std::string error_file = stem_ + ".err";
    const pid_t parent = getpid();

    // A socket, unlike a pipe, can be written without risk of SIGPIPE.
    int ends[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) id_ = fork();
    if (id_ == 0) {
        std::signal(SIGINT, SIG_DFL);
        if (tie_to(parent) && chdir(folder.path().c_str()) == 0 && dup2(ends[0], STDIN_FILENO) >= 0 &&
            redirect(STDOUT_FILENO, output_file) && redirect(STDERR_FILENO, error_file) &&
            fcntl(folder.lease(), F_SETFD, 0) == 0) {
            execve(program.c_str(), argv.data(), envp.data());
        }
        _exit(127);
    }
    const int cause = errno;
    close(ends[0]);
    input_ = ends[1];
    if (id_ < 0) {
        close(input_);
        throw Error("cannot start {}: {}; check `ulimit -u` and `ulimit -n`", name_, std::strerror(cause));
    }
}

Process::~Process() {
    if (!status_) {
        kill(id_, SIGKILL);
        while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
    close(input_);
    std::error_code left_to_the_janitor;
    for (const char* ending : {".out", ".err"})
        remove(folder_.path() / (stem_ + ending), left_to_the_janitor);
}

bool Process::running() {
    int status = 0;
    if (!status_ && waitpid(id_, &status, WNOHANG) != 0) {
        status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }
    return !status_;
}

void Process::signal(int number) {
    if (running()) kill(id_, number);
}

void Process::send(std::string_view text) const {
    ::send(input_, text.data(), text.size(), MSG_NOSIGNAL);
}

Outcome Process::finish(Seconds timeout) {
    shutdown(input_, SHUT_WR);
    if (!wait_until([this] { return !running(); }, timeout)) {
        throw Error("{} did not end within {} s", name_, timeout.count());
    }
    return {*status_, output(), errors()};
}

std::string last_line(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    return printable(text.substr(text.rfind('\n') + 1));
}

}  // namespace ibweave
