#include "testbed/ibsim.h"

#include <unistd.h>

#include <csignal>
#include <sstream>

#include "base/error.h"
#include "fabric/names.h"
#include "testbed/preload.h"

namespace ibweave {
namespace {

constexpr std::string_view kIbsimPrompt = "sim> ";
constexpr std::size_t kLongestConsoleCommand = 126;
// ibsim takes time quadratic in the number of nodes to read its file.
constexpr Seconds kIbsimPatience{1800};

// ibsim allocates its arrays before it reads the file.
Invocation ibsim_invocation(std::string_view net, const ScratchFolder& folder, const std::string& socket) {
    std::size_t nodes = 1;
    std::size_t switches = 1;
    std::size_t ports = 1;
    std::istringstream lines{std::string(net)};
    for (std::string line; std::getline(lines, line);) {
        std::string kind;
        unsigned port_count = 0;
        if (line.starts_with('[') || !(std::istringstream(line) >> kind >> port_count)) continue;
        ++nodes;
        switches += kind == "Switch" ? 1 : 0;
        ports += port_count + 1;
    }
    folder.write("fabric.net", net);
    return {{"ibsim", "-s", "-N", std::to_string(nodes), "-S", std::to_string(switches), "-P",
             std::to_string(ports), "-L", std::to_string(kMaxUnicastLid + 1), "fabric.net"},
            {{"IBSIM_SOCKNAME", socket}, {"LD_PRELOAD", ""}}};
}

}  // namespace

Ibsim::Ibsim(std::string_view net)
    : socket_name_(fmt::format("{}-{}", folder_.path().filename().string(), getpid())),
      process_(ibsim_invocation(net, folder_, socket_name_), folder_) {
    next_answer();
    console("");  // the first prompt comes before the sockets are open
    // Read-only proof that the preloaded library hides the real adapters from this system's libibumad.
    if (const Outcome adapters = run({"ibstat", "-l"}); adapters.output != "ibsim0\n") {
        throw Error(
            "under {}, `ibstat -l` must list ibsim0 alone, but says \"{}\"; install the ibsim that "
            "goes with this system's rdma-core",
            umad2sim_library().string(), last_line(adapters.errors + adapters.output));
    }
}

std::string Ibsim::next_answer() {
    std::string answer;
    const auto prompted = [&] {
        answer += process_.output(answered_ + answer.size());
        return answer.ends_with(kIbsimPrompt);
    };
    wait_until([&] { return prompted() || !process_.running(); }, kIbsimPatience);
    if (!prompted()) throw Error("ibsim failed: {}", last_line(process_.errors()));
    answered_ += answer.size();
    answer.resize(answer.size() - kIbsimPrompt.size());
    return answer;
}

std::string Ibsim::console(const std::string& command) {
    if (command.size() > kLongestConsoleCommand || command.find('\n') != std::string::npos) {
        throw Error("an ibsim command is one line of at most {} bytes: {}", kLongestConsoleCommand,
                    printable(command));
    }
    process_.send(command + '\n');
    std::string answer = next_answer();
    const bool complains = answer.starts_with("# ") && !answer.starts_with("# Net status");
    if (complains || answer.starts_with("command '")) {
        throw Error("ibsim rejects `{}`: {}", command, last_line(answer));
    }
    return answer;
}

Invocation Ibsim::attach(Invocation client, const std::string& host) const {
    auto& environment = client.environment;
    environment["LD_PRELOAD"] += ' ' + umad2sim_library().string();
    environment["IBSIM_SOCKNAME"] = socket_name_;
    environment["IBSIM_SERVER_NAME"] = "";  // would name an ibsim on another machine
    environment["SIM_SET_ISSM"] = "";
    environment["SIM_HOST"] = host;
    require_umad2sim(client, folder_);
    return client;
}

Outcome Ibsim::run_client(const Invocation& invocation, const std::string& host) const {
    // Under ibsim's client library, on a busy machine, about one stock tool in some hundreds crashes, and one
    // in some thousands hangs whatever its own timeout.
    constexpr int kRetries = 2;
    constexpr Seconds kHung{30};
    for (int retry = 0; retry < kRetries; ++retry) {
        Process client(attach(invocation, host), folder_);
        if (!wait_until([&] { return !client.running(); }, kHung)) continue;
        if (Outcome outcome = client.finish(); outcome.status != 128 + SIGSEGV) return outcome;
    }
    return Process(attach(invocation, host), folder_).finish();
}

}  // namespace ibweave
