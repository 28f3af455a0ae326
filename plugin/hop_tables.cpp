#include "plugin/hop_tables.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include "base/parallel.h"
#include "graph/distances.h"
#include "plugin/switch_tables.h"

namespace ibweave {
namespace {

constexpr std::size_t kTileSide = 16;
using TileRow = std::uint8_t __attribute__((vector_size(kTileSide)));
using Tile = std::array<TileRow, kTileSide>;

// Half of each row's bytes, from First on, in turns.
template <std::size_t First, std::size_t... I>
TileRow interleaved(TileRow a, TileRow b, std::index_sequence<I...>) {
#if __has_builtin(__builtin_shufflevector)
    return __builtin_shufflevector(a, b, (First + I / 2 + I % 2 * kTileSide)...);
#else  // GCC 11
    return __builtin_shuffle(a, b, TileRow{(First + I / 2 + I % 2 * kTileSide)...});
#endif
}

// Four perfect shuffles of the rows transpose 16 by 16 bytes.
void transpose(Tile& tile) {
    for (int shuffle = 0; shuffle < 4; ++shuffle) {
        const Tile before = tile;
        for (std::size_t i = 0; i < kTileSide / 2; ++i) {
            const TileRow a = before[i];
            const TileRow b = before[i + kTileSide / 2];
            tile[2 * i] = interleaved<0>(a, b, std::make_index_sequence<kTileSide>());
            tile[2 * i + 1] = interleaved<kTileSide / 2>(a, b, std::make_index_sequence<kTileSide>());
        }
    }
}

// A hint only. Faulting pages in one at a time costs more than filling them, most of all where a page is read
// first: it is then mapped twice, with a TLB flush on every core in between.
void prefault([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef MADV_POPULATE_WRITE
    const std::size_t into_page = reinterpret_cast<std::uintptr_t>(memory) % getpagesize();
    if (memory != nullptr)
        madvise(static_cast<char*>(memory) - into_page, size + into_page, MADV_POPULATE_WRITE);
#endif
}

// OpenSM frees each row with free(). glibc grows a thread's heap by one system call for each page, unless a
// larger block has just made room.
void allocate_hop_rows(osm_switch_t& table, std::span<const Lid> lid_of) {
    constexpr std::size_t kRoom = std::size_t{60} * 1024;
    const std::size_t rows_per_room = kRoom / (table.num_ports + 32);
    std::size_t allocated = 0;
    prefault(static_cast<void*>(table.hops), table.num_hops * sizeof(*table.hops));
    for (const Lid lid : lid_of) {
        if (lid == kNoLid || raw(lid) > table.max_lid_ho || table.hops[raw(lid)] != nullptr) continue;
        if (allocated++ % rows_per_room == 0) {
            void* volatile room = std::malloc(kRoom);
            prefault(room, kRoom);
            std::free(room);
        }
        table.hops[raw(lid)] = static_cast<std::uint8_t*>(std::malloc(table.num_ports));
        if (table.hops[raw(lid)] == nullptr) throw std::bad_alloc();
    }
}

// Rows are filled in place rather than by osm_switch_set_hops, which costs a call for each port and LID.
void write_hops_of(osm_switch_t& table, SwitchId at, const SwitchGraph& graph, const Distances& hops,
                   std::span<const Lid> lid_of) {
    allocate_hop_rows(table, lid_of);
    std::array<const std::uint8_t*, kMaxPorts + 2> beyond{};
    for (const Link& link : graph.links(at)) beyond[raw(link.port)] = hops.from(link.to).data();
    std::array<Tile, (kMaxPorts + 2) / kTileSide> tiles;
    const std::size_t ports = table.num_ports;
    for (std::size_t first = 0; first < graph.size(); first += kTileSide) {
        for (std::size_t port = 0; port < (ports + kTileSide - 1) / kTileSide * kTileSide; ++port) {
            TileRow& row = tiles[port / kTileSide][port % kTileSide] = ~TileRow{};
            if (beyond[port] != nullptr) std::memcpy(&row, beyond[port] + first, kTileSide);
            row -= reinterpret_cast<TileRow>(row != OSM_NO_PATH);  // true is all ones, so this adds a hop
            if (port % kTileSide == kTileSide - 1) transpose(tiles[port / kTileSide]);
        }
        for (SwitchId to(first); to < std::min<std::size_t>(first + kTileSide, graph.size()); ++to) {
            if (lid_of[to] == kNoLid || raw(lid_of[to]) > table.max_lid_ho) continue;
            std::array<TileRow, tiles.size()> whole;
            for (std::size_t part = 0; part * kTileSide < ports; ++part)
                whole[part] = tiles[part][to - first];
            std::uint8_t* row = table.hops[raw(lid_of[to])];
            std::memcpy(row, whole.data(), ports);
            row[0] = hops.from(at)[to];
        }
    }
}

void write_all_hops(const std::vector<osm_switch_t*>& switches, const Fabric& fabric, unsigned threads) {
    const SwitchGraph graph = SwitchGraph::cabled(fabric);
    const Workers workers(threads);
    const Distances hops = Distances::hops(graph, workers);
    std::vector<Lid> lid_of;
    for (const Switch& at : fabric.switches()) lid_of.push_back(fabric.endpoints()[at.self].lid);
    workers.for_each(switches.size(), [&](std::size_t at, unsigned) {
        write_hops_of(*switches[at], SwitchId(at), graph, hops, lid_of);
    });
}

}  // namespace

void write_hop_tables_during(const std::function<void()>& routing, osm_opensm_t& osm, const Fabric& fabric,
                             unsigned threads) {
    const std::vector<osm_switch_t*> switches = switches_of(osm, fabric);
    try {
        parallel_for(2, threads, [&](std::size_t task, unsigned) {
            task == 0 ? routing() : write_all_hops(switches, fabric, threads);
        });
    } catch (...) {
        for (osm_switch_t* table : switches) osm_switch_clear_hops(table);
        throw;
    }
}

}  // namespace ibweave
