// What the switches hold, as far as their replies have told. Each LFT block and each SL2VL map is
// acknowledged, in doubt after a write that was not, or unread.
#pragma once

#include <map>
#include <set>

#include "fabric/sides.h"
#include "manager/events.h"

namespace ibweave {

class Installed {
public:
    // Forgets the switches that are out of sight, which may do anything meanwhile, and those without an
    // Active port, which may have rebooted. Returns those that carry traffic, and were not known.
    std::vector<Guid> discover(const std::vector<SeenSwitch>& switches);
    // The Gets for all that is unread or in doubt, and bears on traffic.
    std::vector<Packet> reads() const;
    // A switch may hold anything above its top, and forwards by it as soon as OpenSM raises that. These Sets
    // blank it up to `top`, on the running switches that are known and not `fixed`.
    std::vector<Packet> begin_blanking(Lid top, const std::set<Guid>& fixed);
    void end_blanking(const std::vector<Packet>& failures);

    // The Sets that make the switches' drain marks list these ports.
    std::vector<Packet> marks_for(const std::set<PortKey>& drained, const std::set<Guid>& fixed);

    // Whether the switch now holds what the packet set, or has told what it holds.
    bool note(const Packet& packet, const Reply& reply);
    // OpenSM has sent these tables to all but the `fixed` switches. Returns the Sets that are still needed.
    std::vector<Packet> note_sent(const Fabric& fabric, const Tables& tables,
                                  const std::vector<SwitchId>& fixed,
                                  std::vector<std::pair<Packet, Reply>> missed);

    bool has_all_of(const Fabric& fabric) const;
    bool carries_traffic() const;
    bool is_known(Guid at) const;
    // A Set like `packet` that changes nothing. The switch must be known.
    Packet harmless_write(const Packet& packet) const;
    // The switches that are not known are among the fixed ones.
    InForce in_force(const Fabric& fabric, std::vector<CableId> inactive, const std::set<Guid>& fixed,
                     bool qos) const;

    // `maps` are those that an SL2VL stage leads to.
    std::vector<Packet> writes_for(const Fabric& fabric, const Stage& stage, const Sl2VlTables& maps,
                                   const Hindrances& hindrances) const;

private:
    enum class Knowledge : std::uint8_t { Unread, InDoubt, Acknowledged };

    struct Table {
        std::size_t turn(std::uint32_t modifier) const {
            return raw(input_of(modifier)) * (seen.port_count + std::size_t{1}) + raw(output_of(modifier));
        }
        void set_top(Lid new_top);
        bool would_uncover(Lid new_top) const {
            return !seen.active_ports.empty() && new_top > std::max(top, blank_until);
        }
        std::uint32_t first_unknown_block() const {
            return (raw(std::max(top, blank_until)) + 1U) / kLidsPerBlock;
        }
        std::uint32_t mark_block() const { return static_cast<std::uint32_t>(blocks.size()); }
        bool has_room_for_mark() const { return (mark_block() + 1) * kLidsPerBlock <= seen.capacity; }
        Bytes block(std::size_t number) const;
        std::vector<Packet> reads() const;
        void add_doubts(SwitchId at, const Fabric& fabric, InForce& held) const;
        void add_maps(SwitchId at, const Fabric& fabric, InForce& held) const;

        SeenSwitch seen;
        Lid top = kNoLid;
        Lid blank_until = kNoLid;     // no entry above the top and up to this LID has a port
        Lid blanking_until = kNoLid;  // the same, once the Sets under way are acknowledged
        Lid last_known = kNoLid;      // in a block that is unread only because the top has risen into it
        std::vector<Port> ports{};    // by LID; for a block in doubt, as before the write
        std::vector<Knowledge> blocks{};
        std::map<std::size_t, Bytes> attempted{};  // for the blocks in doubt
        std::vector<Sl2VlMap> maps{};              // by turn; empty until one is known
        std::vector<Knowledge> turns{};
        std::vector<Port> marked{};
    };

    std::vector<PortKey> marked_ports() const;
    static bool note_block(Table& table, const Packet& packet, const Reply& reply);
    static bool note_map(Table& table, const Packet& packet, const Reply& reply);

    std::map<Guid, Table> tables_;
};

// Calls visit(in, out) for each turn of a switch whose SL2VL map matters.
template <class Visit>
void for_each_mapped_turn(const Fabric& fabric, SwitchId at, const Visit& visit) {
    if (!fabric.switch_node(at).maps_sls) return;
    for (const Channel& out : fabric.ports(at)) {
        for (const Channel& in : fabric.ports(at)) {
            if (out.cable != kNone && (in.cable != kNone || in.port == Port{0}))
                visit(in.port, fabric.channel_id(at, out.port));
        }
    }
}

}  // namespace ibweave
