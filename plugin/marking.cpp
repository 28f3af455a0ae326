#include "plugin/marking.h"

#include "control/measures.h"

namespace ibweave {

std::string obstacle_to_throttling(const osm_subn_opt_t& options) {
    constexpr std::uint32_t kThresholdAndRate = 0x4 | 0x10;
    if (!options.congestion_control || options.file_opts == nullptr)
        return "opensm.conf lacks `congestion_control TRUE`";
    if ((cl_ntoh32(options.cc_sw_cong_setting_control_map) & kThresholdAndRate) != kThresholdAndRate)
        return "cc_sw_cong_setting_control_map lacks the bits 0x14, for threshold and marking rate";
    if (options.cc_cct.entries_len < 2) return "cc_cct has no table by which adapters would slow down";
    if (options.file_opts->cc_sw_cong_setting_threshold == control::kHardThreshold &&
        options.file_opts->cc_sw_cong_setting_marking_rate == 0)
        return "opensm.conf has those values already";
    return "";
}

HardMarking count_hard_marking(osm_opensm_t& osm) {
    const SubnetLock lock(osm);
    HardMarking marking;
    for (const osm_switch_t* at : items_of<osm_switch_t>(osm.subn.sw_guid_tbl)) {
        ++marking.switches;
        const osm_physp_t* own = osm_node_get_physp_ptr(at->p_node, 0);
        if (own == nullptr) continue;
        const ib_sw_cong_setting_t& held = own->cc.sw.sw_cong_setting;
        marking.taken += held.threshold_resv >> 4 == control::kHardThreshold && held.marking_rate == 0;
    }
    return marking;
}

void Marking::set(osm_subn_opt_t& options, bool is_hard) {
    if (options.file_opts == nullptr || !(is_hard || is_hard_)) return;
    is_hard_ = is_hard;
    options.cc_sw_cong_setting_threshold =
        is_hard ? control::kHardThreshold : options.file_opts->cc_sw_cong_setting_threshold;
    options.cc_sw_cong_setting_marking_rate =
        is_hard ? 0 : options.file_opts->cc_sw_cong_setting_marking_rate;
}

}  // namespace ibweave
