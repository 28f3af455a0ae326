// Answers the operator's commands: previews each, hands it to the manager, and waits for its outcome. It
// works on copies of the manager's state, so no client can hold up a sweep.
#pragma once

#include <mutex>

#include "frontend/command_socket.h"
#include "manager/preview.h"
#include "manager/status.h"

namespace ibweave {

struct DeskRequest;
struct DeskAnswer;

// All members are safe from any thread.
class RunningManager {
public:
    virtual ~RunningManager() = default;

    virtual Standing standing() = 0;
    virtual Status status() = 0;
    virtual std::vector<ChangeRecord> history() = 0;
    // For the next routing, which it asks for.
    virtual void give(Order order) = 0;
    // False if the manager has taken the last order already.
    virtual bool take_back() = 0;
};

class Desk {
public:
    explicit Desk(RunningManager& manager) : manager_(manager) {}

    void serve(const std::string& line, const Connection& client);

private:
    DeskAnswer answer(const DeskRequest& request, const Connection& client);
    DeskAnswer carry_out(const DeskRequest& request, const Connection& client);
    DeskAnswer await_outcome(const Order& order, Time end, const Connection& client);

    RunningManager& manager_;
    std::mutex mutex_;  // one order at a time, so that each preview knows those before
    std::uint64_t orders_ = 0;
};

}  // namespace ibweave
