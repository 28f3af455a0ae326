// What one host keeps for some of its destinations. It takes memory only for those.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "fabric/ids.h"
#include "sim/cache_hint.h"

namespace ibweave::sim {

// Open addressing, since it is touched for each packet and must be easy to prefetch. A change may move the
// values.
template <class Value>
class LidMap {
public:
    std::size_t size() const { return used_; }
    // Null if there is none.
    Value* find(Lid lid) { return value_in(slots_[place(lid)]); }
    const Value* find(Lid lid) const { return value_in(slots_[place(lid)]); }

    Value& find_or_add(Lid lid, const Value& fresh) {
        Slot* slot = &slots_[place(lid)];
        if (slot->lid == lid) return slot->value;
        if (2 * ++used_ > slot_count_) {
            resize(2 * slot_count_);
            slot = &slots_[place(lid)];
        }
        return (*slot = {lid, fresh}).value;
    }

    // It must be there. Later entries move up, so that no search stops short at the hole.
    void erase(Lid lid) {
        std::size_t hole = place(lid);
        for (std::size_t at = after(hole); slots_[at].lid != kNoLid; at = after(at)) {
            if (((at - home(slots_[at].lid)) & mask()) >= ((at - hole) & mask()))
                slots_[std::exchange(hole, at)] = slots_[at];
        }
        slots_[hole].lid = kNoLid;
        --used_;
    }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (const Slot& slot : std::span(slots_.get(), slot_count_)) {
            if (slot.lid != kNoLid) visit(slot.lid, slot.value);
        }
    }

    // The predicate may see a value twice.
    template <class Predicate>
    void erase_if(const Predicate& is_idle) {
        for (std::size_t at = 0; at < slot_count_ && used_ > 0; ++at) {
            while (slots_[at].lid != kNoLid && is_idle(slots_[at].value)) erase(slots_[at].lid);
        }
    }

    void prefetch_for(Lid lid) const { prefetch(slots_[home(lid)]); }

private:
    struct Slot {
        Lid lid = kNoLid;
        Value value{};
    };

    static auto* value_in(auto& slot) { return slot.lid != kNoLid ? &slot.value : nullptr; }
    std::size_t mask() const { return slot_count_ - 1; }
    std::size_t after(std::size_t at) const { return (at + 1) & mask(); }
    std::size_t home(Lid lid) const { return std::uint64_t{raw(lid) * 2654435769U} * slot_count_ >> 32; }
    std::size_t place(Lid lid) const {
        std::size_t at = home(lid);
        while (slots_[at].lid != lid && slots_[at].lid != kNoLid) at = after(at);
        return at;
    }
    void resize(std::uint32_t count) {
        const std::unique_ptr<Slot[]> old = std::exchange(slots_, std::make_unique<Slot[]>(count));
        for (const Slot& slot : std::span(old.get(), std::exchange(slot_count_, count))) {
            if (slot.lid != kNoLid) slots_[place(slot.lid)] = slot;
        }
    }

    std::unique_ptr<Slot[]> slots_ = std::make_unique<Slot[]>(2);
    std::uint32_t slot_count_ = 2;
    std::uint32_t used_ = 0;
};

}  // namespace ibweave::sim
