#pragma once

#include "fabric/tables.h"

namespace ibweave {

inline Sl2VlMap every_sl_on(unsigned vl) {
    Sl2VlMap map;
    for (std::uint8_t sl = 0; sl < kSlCount; ++sl) map.set(Sl{sl}, static_cast<Vl>(vl));
    return map;
}

inline Sl2VlMap with_sl_on(Sl2VlMap map, unsigned sl, unsigned vl) {
    map.set(static_cast<Sl>(sl), static_cast<Vl>(vl));
    return map;
}

}  // namespace ibweave
