// Child processes, started without a shell, that never outlive their parent.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "process/scratch_folder.h"
#include "process/waiting.h"

namespace ibweave {

struct Invocation {
    std::vector<std::string> arguments;  // the program first
    // Laid over this process's environment. An empty value removes the variable.
    std::map<std::string, std::string> environment{};
};

struct Outcome {
    int status = 0;  // the exit code, or 128 plus the number of the signal
    std::string output;
    std::string errors;
};

// A name with a slash as it is; any other from PATH, /usr/local/sbin or /usr/sbin. Throws Error.
std::filesystem::path find_program(const std::string& name);

// The kernel kills the child when the thread that started it ends; so does the destructor.
class Process {
public:
    // The child works in `folder`.
    Process(const Invocation& invocation, const ScratchFolder& folder);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    pid_t id() const { return id_; }
    bool running();
    void signal(int number);
    // To its standard input. Lost if the child has ended.
    void send(std::string_view text) const;
    // What it has printed so far, from byte `from` on.
    std::string output(std::size_t from = 0) const { return folder_.read(stem_ + ".out", from); }
    std::string errors() const { return folder_.read(stem_ + ".err"); }
    // Ends its input and waits for it. Throws Error when that takes too long.
    Outcome finish(Seconds timeout = Seconds{120});

private:
    const ScratchFolder& folder_;
    std::string name_;
    std::string stem_;
    pid_t id_ = -1;
    int input_ = -1;
    std::optional<int> status_;
};

// The last line that is not blank, made printable: what a program that failed had to say.
std::string last_line(std::string_view text);

}  // namespace ibweave
