#include "fabric/finding.h"

namespace ibweave {

std::string_view key_of(FindingKind kind) {
    switch (kind) {
        case FindingKind::Verdict:
            return "verdict";
        case FindingKind::PkeyDifferences:
            return "pkey_differences";
        case FindingKind::UnjoinedParts:
            return "unjoined_parts";
        case FindingKind::InactiveCables:
            return "inactive_cables";
        case FindingKind::SwappedCables:
            return "swapped_cables";
        case FindingKind::MovedCables:
            return "moved_cables";
        case FindingKind::SuspectCables:
            return "suspect_cables";
        case FindingKind::MissingCables:
            return "missing_cables";
        case FindingKind::MissingUplinks:
            return "missing_uplinks";
        case FindingKind::SlowCables:
            return "slow_cables";
        case FindingKind::MissingRails:
            return "missing_rails";
        case FindingKind::CrossedRails:
            return "crossed_rails";
        case FindingKind::StraySwitches:
            return "stray_switches";
        case FindingKind::UnexpectedCables:
            return "unexpected_cables";
        case FindingKind::LoopedCables:
            return "looped_cables";
        case FindingKind::AbsentSwitches:
            return "absent_switches";
        case FindingKind::AbsentHosts:
            return "absent_hosts";
        case FindingKind::AbsentCables:
            return "absent_cables";
        case FindingKind::SlowedCables:
            return "slowed_cables";
        case FindingKind::ExtraCables:
            return "extra_cables";
        case FindingKind::ExtraHosts:
            return "extra_hosts";
        case FindingKind::BadCables:
            return "bad_cables";
        case FindingKind::DownPorts:
            return "down_ports";
        case FindingKind::ErrorsInSums:
            return "errors_in_sums";
        case FindingKind::Roots:
            return "roots";
        case FindingKind::SlowedJobs:
            return "slowed_jobs";
        case FindingKind::DarkPairs:
            return "dark_pairs";
    }
    return "";
}

}  // namespace ibweave
