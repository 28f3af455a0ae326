#include "formats/pairs/perftest_output.h"

#include <charconv>
#include <cmath>

namespace ibweave {
namespace {

class PerftestReader {
public:
    PerftestReader(LineReader& lines, const Fabric& fabric, std::vector<PairResult>& results)
        : lines_(lines), fabric_(fabric), results_(results) {}

    void read_line() {
        Scanner text(lines_.line());
        if (text.seek("waiting for client")) {
            next_is_server_ = true;
        } else if (const std::optional<std::string_view> kind = text.until("bw test")) {
            begin_run(Scanner(*kind));
        } else if (text.seek("local address: lid")) {
            run_.local = host_at(text.hex());
        } else if (text.seek("remote address: lid")) {
            run_.remote = host_at(text.hex());
        } else if (text.seek("bw average[")) {
            run_.gbps_of_unit = unit_in(text);
        } else if (run_.is_one_way && run_.gbps_of_unit > 0 && text.decimal() && text.decimal()) {
            text.word();  // the peak
            add_result(text.word());
        }
    }

private:
    struct Run {
        bool is_one_way = false, sends = false;
        EndpointId local = kNone, remote = kNone;
        double gbps_of_unit = 0;
    };

    // The client sends the data, unless it reads.
    void begin_run(Scanner kind) {
        run_ = {!Scanner(kind).seek("bidirectional"),
                std::exchange(next_is_server_, false) == kind.seek("read")};
        if (!run_.is_one_way) lines_.warn("this test runs both ways, so it is left out; run it without -b");
    }

    EndpointId host_at(Number lid) {
        const EndpointId id =
            lid && *lid <= kMaxUnicastLid ? fabric_.endpoint_of(static_cast<Lid>(*lid)) : EndpointId(kNone);
        if (id != kNone && fabric_.endpoints()[id].is_host()) return id;
        lines_.warn("no host has LID {}, so this test is left out; give the tables that were in force",
                    lid.value_or(0));
        return kNone;
    }

    // Its megabyte has 2^20 bytes, by either name.
    double unit_in(Scanner text) const {
        if (text.eat("gb/sec")) return 1;
        if (text.eat("mb/sec") || text.eat("mib/sec")) return 8.0 * kMebibyte / 1e9;
        lines_.fail("the unit of the bandwidth is unknown; run the test with --report_gbits");
    }

    void add_result(std::string_view average) {
        double value = 0;
        const auto [end, fault] = std::from_chars(average.data(), average.data() + average.size(), value);
        // A file that is cut short may end within the number.
        const bool is_cut = lines_.ends_abruptly() && end == lines_.line().data() + lines_.line().size();
        if (fault != std::errc() || is_cut || !std::isfinite(value) || value < 0) return;
        if (run_.local == kNone || run_.remote == kNone || run_.local == run_.remote) return;
        results_.push_back(
            {run_.sends ? PairTest{run_.local, run_.remote} : PairTest{run_.remote, run_.local},
             value * run_.gbps_of_unit});
    }

    LineReader& lines_;
    const Fabric& fabric_;
    std::vector<PairResult>& results_;
    bool next_is_server_ = false;
    Run run_;
};

}  // namespace

bool starts_perftest_output(std::string_view line) {
    Scanner text(line);
    return text.seek("waiting for client") || (text.seek("bw test") && text.done());
}

void read_perftest_output(LineReader& lines, const Fabric& fabric, std::vector<PairResult>& results) {
    PerftestReader reader(lines, fabric, results);
    do {
        reader.read_line();
    } while (lines.next());
}

}  // namespace ibweave
