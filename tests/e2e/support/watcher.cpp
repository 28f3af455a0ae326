// Loaded into opensm after the plugin. It lists the LFT blocks that switches acknowledge in blocks.txt, and
// does what files in opensm's folder ask for and the testbed cannot.
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "plugin/opensm_api.h"

extern "C" int wait_for_pending_transactions(osm_stats_t* stats);

namespace ibweave {
namespace {

bool takes(const char* request) {
    return std::filesystem::remove(request);
}

bool has_layers(const osm_opensm_t& osm) {
    for (const osm_switch_t* at : items_of<osm_switch_t>(osm.subn.sw_guid_tbl)) {
        for (unsigned out = 1; out < at->num_ports; ++out) {
            const osm_physp_t* port = osm_node_get_physp_ptr(at->p_node, out);
            for (unsigned in = 1; port != nullptr && port->p_remote_physp != nullptr && in < at->num_ports;
                 ++in) {
                if (ib_slvl_table_get(osm_physp_get_slvl_tbl(port, in), 0) != 0) return true;
            }
        }
    }
    return false;
}

// Blocks that were sent together see the same number of the latest request.
void list_block(const osm_opensm_t& osm, const osm_epi_lft_change_event_t& change) {
    if (change.flags != LFT_CHANGED_BLOCK) return;
    std::ofstream list("blocks.txt", std::ios::app);
    list << osm.sm.sm_trans_id << ' ' << has_layers(osm) << ' '
         << cl_ntoh64(change.p_sw->p_node->node_info.node_guid) << ' ' << change.block_num;
    for (unsigned i = 0; i < kLidsPerBlock; ++i)
        list << ' ' << +change.p_sw->lft[change.block_num * kLidsPerBlock + i];
    list << '\n';
    if (takes("end-in-a-stage")) kill(getpid(), SIGTERM);
}

// Behind OpenSM's back, each switch sends the highest LID by its first cable to a switch. The next sweep is
// then that of a master that comes out of standby.
void be_another_master(osm_opensm_t& osm) {
    const std::vector<osm_switch_t*> switches = items_of<osm_switch_t>(osm.subn.sw_guid_tbl);
    for (osm_switch_t* at : switches) {
        const SubnetLock lock(osm);
        std::vector<std::uint8_t> block(at->lft, at->lft + kLidsPerBlock);
        for (unsigned port = at->num_ports - 1; port > 0; --port) {
            const osm_physp_t* near = osm_node_get_physp_ptr(at->p_node, port);
            if (near != nullptr && near->p_remote_physp != nullptr &&
                near->p_remote_physp->p_node->sw != nullptr)
                block.at(at->max_lid_ho) = port;
        }
        osm_madw_context_t context{};
        context.lft_context = {osm_node_get_node_guid(at->p_node), TRUE};
        osm_req_set(&osm.sm, osm_physp_get_dr_path_ptr(osm_node_get_physp_ptr(at->p_node, 0)), block.data(),
                    block.size(), IB_MAD_ATTR_LIN_FWD_TBL, 0, FALSE, 0, 0, CL_DISP_MSGID_NONE, &context);
    }
    wait_for_pending_transactions(&osm.stats);
    for (osm_switch_t* at : switches) std::copy_n(at->new_lft, kLidsPerBlock, at->lft);
    osm.subn.force_first_time_master_sweep = TRUE;
}

void shorten_arbitration_tables(osm_opensm_t& osm) {
    for (osm_switch_t* at : items_of<osm_switch_t>(osm.subn.sw_guid_tbl))
        osm_node_get_physp_ptr(at->p_node, 1)->port_info.vl_arb_low_cap = 4;
}

void on_event(void* context, osm_epi_event_id_t event, void* details) {
    auto& osm = *static_cast<osm_opensm_t*>(context);
    if (event == OSM_EVENT_ID_LFT_CHANGE) list_block(osm, *static_cast<osm_epi_lft_change_event_t*>(details));
    if (event == OSM_EVENT_ID_HEAVY_SWEEP_DONE && takes("buffer-the-log")) osm.log.flush = FALSE;
    if (const char* kept = std::getenv("KEPT_STATE");
        kept != nullptr && event == OSM_EVENT_ID_HEAVY_SWEEP_START)
        copy_file(kept, "ibweave-basis.json", std::filesystem::copy_options::skip_existing);
    if (event == OSM_EVENT_ID_HEAVY_SWEEP_START && std::filesystem::exists("hang-before-discovery"))
        osm_log(&osm.log, OSM_LOG_ERROR, "discovery is held\n");
    while (event == OSM_EVENT_ID_HEAVY_SWEEP_START && std::filesystem::exists("hang-before-discovery"))
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (event == OSM_EVENT_ID_HEAVY_SWEEP_DONE && takes("short-arbitration")) shorten_arbitration_tables(osm);
    if (event == OSM_EVENT_ID_HEAVY_SWEEP_DONE && takes("no-multicast")) {
        for (osm_switch_t* at : items_of<osm_switch_t>(osm.subn.sw_guid_tbl)) at->mcast_tbl.num_entries = 0;
    }
    if (event == OSM_EVENT_ID_UCAST_ROUTING_DONE && osm.log.flush == FALSE) {
        std::filesystem::copy_file("opensm.log", "log-after-routing.txt");
        osm.log.flush = TRUE;
    }
    if (event == OSM_EVENT_ID_UCAST_ROUTING_DONE && takes("is-rerouting"))
        osm_log(&osm.log, OSM_LOG_ERROR, "rerouted\n");
    if (event == OSM_EVENT_ID_SUBNET_UP) osm_log(&osm.log, OSM_LOG_ERROR, "sweep ended\n");
    while (event == OSM_EVENT_ID_SUBNET_UP && std::filesystem::exists("hang-after-the-sweep"))
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (event == OSM_EVENT_ID_SUBNET_UP && takes("be-another-master")) be_another_master(osm);
    // As the console's `reroute` does.
    if (event == OSM_EVENT_ID_SUBNET_UP && exists(std::filesystem::path("drain-and-reroute"))) {
        std::filesystem::rename("drain-and-reroute", "drain");
        std::ofstream("is-rerouting").close();
        osm.subn.force_reroute = TRUE;
        osm_sm_signal(&osm.sm, OSM_SIGNAL_SWEEP);
    }
}

}  // namespace
}  // namespace ibweave

extern "C" {
__attribute__((visibility("default"))) osm_event_plugin_t osm_event_plugin = {
    OSM_VERSION, [](osm_opensm_t* osm) -> void* { return osm; }, [](void*) {}, ibweave::on_event};
}
