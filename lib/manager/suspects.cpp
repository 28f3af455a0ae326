#include "manager/suspects.h"

#include <algorithm>

namespace ibweave {

std::chrono::seconds growing_pause(unsigned tries) {
    constexpr unsigned kPromptTries = 2, kLongestSeconds = 120;
    return std::chrono::seconds(
        tries < kPromptTries ? 0 : std::min(kLongestSeconds, 1U << std::min(tries - 1, 7U)));
}

void Suspects::note_failure(const Packet& packet, bool counts, Time now) {
    Record& record = records_[packet.to];
    record = {packet, record.failures + counts, now + growing_pause(record.failures + counts),
              Standing::Fixed};
}

void Suspects::keep_only(const std::vector<SeenSwitch>& present) {
    std::erase_if(records_, [&](const auto& record) {
        return std::ranges::count(present, record.first, &SeenSwitch::guid) == 0;
    });
}

std::vector<Packet> Suspects::begin_tests(const Installed& installed, Time now) {
    std::vector<Packet> tests;
    for (auto& [guid, record] : records_) {
        if (record.standing == Standing::Passed || now < record.next_test || !installed.is_known(guid))
            continue;
        record.standing = Standing::UnderTest;
        tests.push_back(installed.harmless_write(record.failed));
    }
    return tests;
}

void Suspects::end_tests(const std::vector<Packet>& failures) {
    for (const Packet& packet : failures) records_.at(packet.to).standing = Standing::Fixed;
    for (auto& [guid, record] : records_) {
        if (record.standing == Standing::UnderTest) record.standing = Standing::Passed;
    }
}

std::set<Guid> Suspects::fixed() const {
    std::set<Guid> guids;
    for (const auto& [guid, record] : records_) {
        if (record.standing != Standing::Passed) guids.insert(guid);
    }
    return guids;
}

}  // namespace ibweave
