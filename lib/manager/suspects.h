// The switches that have failed to take a table. Each sweep tests them with a write that changes nothing, and
// those that fail keep their entries for that sweep.
#pragma once

#include <map>
#include <set>

#include "manager/installed.h"

namespace ibweave {

// 0, 0, 2, 4, 8 s and so on, up to two minutes.
std::chrono::seconds growing_pause(unsigned tries);

class Suspects {
public:
    // `counts` is false where a change of the fabric may be the cause.
    void note_failure(const Packet& packet, bool counts, Time now);
    void keep_only(const std::vector<SeenSwitch>& present);
    // All tables are in force, so no failure counts against a switch any more.
    void acquit_all() { records_.clear(); }

    // A switch that passes its test and then fails again is not tested for a while, or its routes would move
    // back and forth with each sweep.
    std::vector<Packet> begin_tests(const Installed& installed, Time now);
    void end_tests(const std::vector<Packet>& failures);

    std::set<Guid> fixed() const;

private:
    enum class Standing : std::uint8_t { Fixed, UnderTest, Passed };
    struct Record {
        Packet failed;
        unsigned failures = 0;
        Time next_test{};
        Standing standing = Standing::Fixed;
    };

    std::map<Guid, Record> records_;
};

}  // namespace ibweave
