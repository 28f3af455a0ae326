#include "api/access.h"
#include "formats/folders/folder.h"
#include "formats/folders/tables_file.h"

namespace ibweave::v1 {

Tables::Tables(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Tables Tables::read(const Fabric& fabric, const std::filesystem::path& path) {
    const auto state = std::make_shared<State>(State{fabric});
    with_public_errors([&] {
        TablesInUse& in_use = state->read.emplace(TablesInUse{Access::of(fabric)});
        in_use.tables = read_tables(path, in_use.fabric, state->warnings);
        in_use.adopt_state(path / kStateName, state->warnings);
    });
    return Tables(state);
}

void Tables::write(const std::filesystem::path& folder) const {
    with_public_errors([&] {
        if (state_->routed) return write_routing(folder, *state_->routed);
        const TablesInUse& stored = *state_->read;
        std::map<std::string, std::string> beside;
        if (stored.state) beside[kStateName] = state_text(stored.fabric, *stored.state);
        write_tables(folder, stored.fabric, stored.tables, beside);
    });
}

Fabric Tables::fabric() const {
    return state_->fabric;
}

std::optional<unsigned> Tables::port(std::uint64_t switch_guid, std::uint16_t lid) const {
    const Previous content = state_->content();
    const SwitchId at = content.fabric.find_switch(Guid{switch_guid});
    if (at == kNone)
        throw Error("the fabric has no switch " + guid_text(Guid{switch_guid}) +
                    "; give a GUID from Fabric::switches()");
    const Port port = content.tables.unicast.port(at, Lid{lid});
    return port == kNoPort ? std::nullopt : std::optional<unsigned>(raw(port));
}

std::string Tables::summary() const {
    return state_->routed ? state_->routed->routing.summary() : "";
}

std::vector<std::string> Tables::warnings() const {
    return state_->warnings;
}

}  // namespace ibweave::v1
