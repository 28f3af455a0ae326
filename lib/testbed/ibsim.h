#pragma once

#include "process/process.h"

namespace ibweave {

// A private ibsim. Nothing that is started through it can reach real hardware or another ibsim.
//
//     Ibsim sim(ibsim_text(fabric));
//     Opensm sm(sim, {.options = {"routing_engine minhop"}});
//     if (sm.wait() == Sweep::Up) print(sim.run({"ibtracert", "1", "5"}).output);
class Ibsim {
public:
    // From the text of a net file. Returns once clients can attach. Throws Error.
    explicit Ibsim(std::string_view net);

    // One console command, such as `Unlink "S-0002c90200000010"[3]`. Returns ibsim's answer once the command
    // has taken effect, and throws Error when ibsim rejects it.
    std::string console(const std::string& command);

    // Runs a client to its end, in folder(). It attaches at the node with the ID or description `host`, or
    // else at the file's first node. One that hangs or crashes is started again. Safe to call from several
    // threads.
    Outcome run_client(const Invocation& invocation, const std::string& host = "") const;
    Outcome run(const std::vector<std::string>& arguments, const std::string& host = "") const {
        return run_client({arguments}, host);
    }
    // The same client for a Process of the caller's. Libraries in its LD_PRELOAD stay in front.
    Invocation attach(Invocation client, const std::string& host = "") const;

    const ScratchFolder& folder() const { return folder_; }

private:
    std::string next_answer();

    ScratchFolder folder_;
    std::string socket_name_;
    Process process_;
    std::size_t answered_ = 0;  // bytes of output up to the last prompt
};

}  // namespace ibweave
