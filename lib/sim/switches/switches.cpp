#include "sim/switches/switches.h"

#include "sim/registry.h"
#include "sim/switches/fifo.h"

namespace ibweave::sim {
namespace {

struct QueueModel {
    std::string_view name;
    std::unique_ptr<Switches> (*make)(NetworkState&);
};

std::unique_ptr<Switches> make_fifo_switches(NetworkState& state) {
    return std::make_unique<FifoSwitches>(state);
}

constexpr QueueModel kQueueModels[]{{"fifo", make_fifo_switches}, {"voq", make_voq_switches}};

}  // namespace

std::vector<std::string> queue_model_names() {
    return names_in<QueueModel>(kQueueModels);
}

std::unique_ptr<Switches> make_switches(NetworkState& state) {
    return entry_named<QueueModel>(kQueueModels, state.scenario.options.queues).make(state);
}

}  // namespace ibweave::sim
