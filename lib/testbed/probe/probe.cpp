// The measuring plugin of `ibweave try`, loaded into the private opensm only. OpenSM's own dumps hold neither
// an engine's time nor its path SLs, and show the tables that it asked for rather than those that the
// switches acknowledged.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <fstream>
#include <vector>

#include "testbed/probe/record.h"

// clang-format off
#define delete destroy_plugin  // a member of osm_event_plugin_t
#include <opensm/osm_config.h>
#include <opensm/osm_opensm.h>
#include <opensm/osm_version.h>
#undef delete
// clang-format on

namespace ibweave::probe {
namespace {

using Step = int (*)(void*);

// A late trap may start another sweep while the record is being read.
constexpr const char* kDraftFile = "sweep.draft";

// An engine's callbacks get no context but the engine's own, so the stopwatch has to be global.
struct Stopwatch {
    osm_opensm_t* osm = nullptr;
    osm_routing_engine engine{};
    osm_routing_engine fallback{};
    std::chrono::duration<double> elapsed{};
} stopwatch;

// Where an engine leaves a step to OpenSM, the time for that is the engine's too.
int time_step(Step own, Step fallback) {
    const auto start = std::chrono::steady_clock::now();
    int status = own != nullptr ? own(stopwatch.engine.context) : 1;
    if (status > 0) status = fallback(stopwatch.fallback.context);
    stopwatch.elapsed += std::chrono::steady_clock::now() - start;
    return status;
}

void reset_stopwatch() {
    stopwatch.elapsed = {};
    osm_routing_engine* first = stopwatch.osm->routing_engine_list;
    if (first == nullptr || stopwatch.engine.name != nullptr) return;
    stopwatch.engine = *first;
    stopwatch.fallback = *stopwatch.osm->default_routing_engine;
    first->build_lid_matrices = [](void*) {
        return time_step(stopwatch.engine.build_lid_matrices, stopwatch.fallback.build_lid_matrices);
    };
    first->ucast_build_fwd_tables = [](void*) {
        return time_step(stopwatch.engine.ucast_build_fwd_tables, stopwatch.fallback.ucast_build_fwd_tables);
    };
}

// Written under OpenSM's lock, and read when no packet is on its way.
struct Timeline {
    std::atomic<bool> has_begun = false;
    std::vector<BlockRecord> blocks;
} timeline;

void note_trap(osm_opensm_t& osm, const ib_mad_notice_attr_t& notice) {
    if (osm.subn.opt.sweep_on_trap && ib_notice_is_generic(&notice) &&
        cl_ntoh16(notice.g_or_v.generic.trap_num) == SM_LINK_STATE_CHANGED_TRAP &&
        !timeline.has_begun.exchange(true))
        osm_log(&osm.log, OSM_LOG_ERROR, "%s\n", kTrapLine);
}

void note_block(const osm_epi_lft_change_event_t& change) {
    if (!timeline.has_begun || change.flags != LFT_CHANGED_BLOCK) return;
    BlockRecord record{std::chrono::steady_clock::now(),
                       cl_ntoh64(osm_node_get_node_guid(change.p_sw->p_node)), change.block_num};
    std::copy_n(change.p_sw->lft + change.block_num * record.ports.size(), record.ports.size(),
                record.ports.begin());
    try {
        timeline.blocks.push_back(record);
    } catch (const std::bad_alloc&) {
        timeline.blocks.clear();  // so no time is given, rather than a wrong one
        timeline.has_begun = false;
    }
}

class Recorder {
public:
    explicit Recorder(osm_opensm_t& osm) : osm_(osm) {
        sweep_.node_count = cl_qmap_count(&osm.subn.node_guid_tbl);
        sweep_.lid_count = cl_ptr_vector_get_size(&osm.subn.port_lid_tbl);
        sweep_.qos = osm.subn.opt.qos != 0;
        sweep_.engine_seconds = stopwatch.elapsed.count();
        sweep_.block_count = timeline.blocks.size();
    }

    bool write() {
        put(&sweep_);
        put(timeline.blocks.data(), timeline.blocks.size());
        const cl_qmap_t* nodes = &osm_.subn.node_guid_tbl;
        for (cl_map_item_t* item = cl_qmap_head(nodes); item != cl_qmap_end(nodes);
             item = cl_qmap_next(item)) {
            put_node(*reinterpret_cast<osm_node_t*>(item));
        }
        const osm_routing_engine* engine = osm_.routing_engine_used;
        if (engine != nullptr && engine->path_sl != nullptr) put_path_sls(*engine);
        return out_.flush().good();
    }

private:
    template <class Record>
    void put(const Record* first, std::size_t count = 1) {
        out_.write(reinterpret_cast<const char*>(first), count * sizeof(Record));
    }

    void put_node(osm_node_t& node) {
        const NodeRecord record{cl_ntoh64(osm_node_get_node_guid(&node)), node.node_info.num_ports,
                                node.sw != nullptr};
        put(&record);
        for (unsigned number = 0; number <= record.port_count; ++number) {
            const osm_physp_t* port = osm_node_get_physp_ptr(&node, number);
            put_port(port);
            if (sweep_.qos) put_vl_tables(port, record.is_switch ? record.port_count + 1 : 1);
        }
        if (!record.is_switch) return;
        std::vector<std::uint8_t> acknowledged(sweep_.lid_count, OSM_NO_PATH);
        const unsigned known = std::min<unsigned>(node.sw->max_lid_ho + 1, node.sw->lft_size);
        std::copy_n(node.sw->lft, std::min(known, sweep_.lid_count), acknowledged.begin());
        put(acknowledged.data(), acknowledged.size());
    }

    void put_port(const osm_physp_t* port) {
        PortRecord record;
        if (port != nullptr) {
            record.lid = cl_ntoh16(port->port_info.base_lid);
            record.lmc = ib_port_info_get_lmc(&port->port_info);
            if (port->p_remote_physp != nullptr) {
                record.peer_node = cl_ntoh64(osm_node_get_node_guid(port->p_remote_physp->p_node));
                record.vls_code = ib_port_info_get_op_vls(&port->port_info);
            }
        }
        put(&record);
    }

    void put_vl_tables(const osm_physp_t* port, unsigned inputs) {
        ArbitrationRecord arbitration;
        std::vector<Sl2VlRecord> maps(inputs);
        if (port != nullptr) {
            // Blocks 1 and 2 of the attribute are the low-priority table, 3 and 4 the high.
            std::memcpy(arbitration.low.data(), &port->vl_arb[0], sizeof arbitration.low);
            std::memcpy(arbitration.high.data(), &port->vl_arb[2], sizeof arbitration.high);
            arbitration.high_limit = port->port_info.vl_high_limit;
            for (unsigned in = 0; in < inputs; ++in) {
                const ib_slvl_table_t* table = osm_physp_get_slvl_tbl(port, in);
                for (unsigned sl = 0; sl < maps[in].size(); ++sl) maps[in][sl] = ib_slvl_table_get(table, sl);
            }
        }
        put(&arbitration);
        put(maps.data(), maps.size());
    }

    void put_path_sls(const osm_routing_engine& engine) {
        std::vector<std::uint16_t> lids;
        for (unsigned lid = 1; lid < sweep_.lid_count; ++lid) {
            if (osm_get_port_by_lid_ho(&osm_.subn, lid) != nullptr) lids.push_back(lid);
        }
        std::vector<std::uint8_t> row(sweep_.lid_count);
        for (const std::uint16_t source : lids) {
            bool any = false;
            for (const std::uint16_t target : lids) {
                row[target] = engine.path_sl(engine.context, 0, cl_hton16(source), cl_hton16(target));
                any |= row[target] != 0;
            }
            if (!any) continue;
            const PathSlRecord record{source};
            put(&record);
            put(row.data(), row.size());
        }
    }

    osm_opensm_t& osm_;
    SweepRecord sweep_;
    std::ofstream out_{kDraftFile, std::ios::binary};
};

void on_event(void* context, osm_epi_event_id_t event, void* details) {
    auto& osm = *static_cast<osm_opensm_t*>(context);
    if (event == OSM_EVENT_ID_HEAVY_SWEEP_DONE) reset_stopwatch();
    if (event == OSM_EVENT_ID_TRAP) note_trap(osm, *static_cast<const ib_mad_notice_attr_t*>(details));
    if (event == OSM_EVENT_ID_LFT_CHANGE)
        note_block(*static_cast<const osm_epi_lft_change_event_t*>(details));
    if (event != OSM_EVENT_ID_SUBNET_UP) return;
    bool whole = false;
    try {
        whole = Recorder(osm).write();
    } catch (const std::bad_alloc&) {
        whole = false;
    }
    if (!whole || std::rename(kDraftFile, kRecordFile) != 0) std::remove(kRecordFile);
    osm_log(&osm.log, OSM_LOG_ERROR, "%s\n", kRecordedLine);  // the one level that nobody turns off
}

}  // namespace
}  // namespace ibweave::probe

extern "C" {
__attribute__((visibility("default"))) osm_event_plugin_t osm_event_plugin = {
    OSM_VERSION, [](osm_opensm_t* osm) -> void* { return ibweave::probe::stopwatch.osm = osm; }, [](void*) {},
    ibweave::probe::on_event};
}
