#include "tests/e2e/tap.h"

#include <cstring>

#include "base/error.h"
#include "formats/topology/ibnetdiscover.h"

namespace ibweave {

OpensmSettings Tap::on(OpensmSettings settings) const {
    settings.environment["LD_PRELOAD"] += " " + built_file("libtap.so").string();
    settings.environment[kTapFolderVariable] = folder_.path();
    settings.host = node_id(fabric_.endpoint_node(fabric_.hosts().front()));
    return settings;
}

void Tap::hold(unsigned attribute, std::size_t may_pass) const {
    folder_.write(kHoldName, fmt::format("{} {}\n", attribute, may_pass));
}

void Tap::await_holding() const {
    if (!wait_until([&] { return is_holding(); }, Seconds(20))) throw Error("opensm sent no Set to hold");
}

void Tap::release() const {
    remove(folder_.path() / kHoldName);
    remove(folder_.path() / kIsHoldingName);
}

SwitchId Tap::destination_of(const umad_smp& packet) const {
    if (packet.hop_cnt == 0) return kNone;
    SwitchId at = fabric_.endpoints()[fabric_.hosts().front()].at;
    for (unsigned hop = 2; hop <= packet.hop_cnt; ++hop) {
        const Channel& out = fabric_.channel(at, static_cast<Port>(packet.initial_path[hop]));
        if (!out.joins_switches()) return kNone;
        at = out.to;
    }
    return at;
}

std::vector<SentSet> Tap::sets_of(unsigned attribute) const {
    const std::string records = folder_.read(kTappedSetsName);
    std::vector<SentSet> sets;
    for (std::size_t at = 0; at + sizeof(TappedSet) <= records.size(); at += sizeof(TappedSet)) {
        TappedSet set{};
        std::memcpy(&set, &records[at], sizeof set);
        const umad_smp& packet = set.packet;
        if (be16toh(packet.attr_id) != attribute || destination_of(packet) == kNone) continue;
        sets.push_back({set.time,
                        destination_of(packet),
                        be32toh(packet.attr_mod),
                        {std::begin(packet.data), std::end(packet.data)}});
    }
    return sets;
}

}  // namespace ibweave
