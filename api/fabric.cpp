#include "api/access.h"
#include "formats/folders/fabric_file.h"
#include "generators/generate.h"
#include "inputs/operator_files.h"

namespace ibweave::v1 {
namespace {

Node public_node(const ibweave::Fabric& fabric, Guid guid, EndpointId id) {
    return {raw(guid), raw(fabric.endpoints()[id].lid), fabric.endpoint_node(id).description};
}

}  // namespace

Fabric::Fabric(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Fabric Fabric::read(const std::filesystem::path& path) {
    const auto state = std::make_shared<State>();
    state->fabric = with_public_errors([&] { return read_fabric(path, {}, state->warnings); });
    return Fabric(state);
}

Fabric Fabric::generate(const std::string& specification, unsigned cut, std::uint64_t seed) {
    return with_public_errors([&] {
        return Fabric(std::make_shared<State>(
            State{ibweave::Fabric(ibweave::generate(specification, {.cut = cut, .seed = seed}))}));
    });
}

Fabric Fabric::without(const std::string& part) const {
    return with_public_errors([&] {
        return Fabric(std::make_shared<State>(
            State{ibweave::Fabric(without_parts(state_->fabric, {part})), state_->warnings}));
    });
}

std::vector<Node> Fabric::switches() const {
    std::vector<Node> nodes;
    for (const Switch& each : state_->fabric.switches())
        nodes.push_back(public_node(state_->fabric, each.guid, each.self));
    return nodes;
}

std::vector<Node> Fabric::hosts() const {
    std::vector<Node> nodes;
    for (const EndpointId id : state_->fabric.hosts())
        nodes.push_back(public_node(state_->fabric, state_->fabric.endpoints()[id].guid, id));
    return nodes;
}

std::vector<std::string> Fabric::warnings() const {
    return state_->warnings;
}

}  // namespace ibweave::v1
