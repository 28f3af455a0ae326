#include "plugin/perfmgr_events.h"

namespace ibweave {
namespace {

template <class Event>
counters::Report empty_report(const Event& event, bool is_of_data) {
    return {{Guid{event.port_id.node_guid}, Port{event.port_id.port_num}},
            is_of_data,
            {},
            static_cast<double>(event.time_diff_s)};
}

}  // namespace

std::optional<counters::Report> report_in(osm_epi_event_id_t event, const void* details) {
    if (event == OSM_EVENT_ID_PORT_DATA_COUNTERS) {
        const auto& data = *static_cast<const osm_epi_dc_event_t*>(details);
        counters::Report report = empty_report(data, true);
        report.rise[Counter::XmitData] = data.xmit_data;
        report.rise[Counter::RcvData] = data.rcv_data;
        return report;
    }
    if (event != OSM_EVENT_ID_PORT_ERRORS) return std::nullopt;
    const auto& errors = *static_cast<const osm_epi_pe_event_t*>(details);
    counters::Report report = empty_report(errors, false);
    report.rise[Counter::XmitWait] = errors.xmit_wait;
    report.rise[Counter::SymbolErrors] = errors.symbol_err_cnt;
    report.rise[Counter::RcvErrors] = errors.rcv_err;
    report.rise[Counter::LinkRecoveries] = errors.link_err_recover;
    report.rise[Counter::IntegrityErrors] = errors.link_integrity;
    report.rise[Counter::LinkDowns] = errors.link_downed;
    report.rise[Counter::RemoteErrors] = errors.rcv_rem_phys_err;
    report.rise[Counter::Discards] = errors.xmit_discards;
    report.rise[Counter::RelayErrors] = errors.rcv_switch_relay_err;
    report.rise[Counter::BufferOverruns] = errors.buffer_overrun;
    report.rise[Counter::RefusedIn] = errors.rcv_constraint_err;
    report.rise[Counter::RefusedOut] = errors.xmit_constraint_err;
    report.rise[Counter::ManagementDrops] = errors.vl15_dropped;
    return report;
}

unsigned perfmgr_period([[maybe_unused]] const osm_subn_opt_t& options) {
#ifdef ENABLE_OSM_PERF_MGR
    return options.perfmgr ? options.perfmgr_sweep_time_s : 0;
#else
    return 0;
#endif
}

}  // namespace ibweave
