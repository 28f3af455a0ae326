// What ib_write_bw, ib_send_bw and ib_read_bw print, at the client or the server.
#pragma once

#include "fabric/fabric.h"
#include "fabric/pair_tests.h"
#include "formats/text/line_reader.h"

namespace ibweave {

bool starts_perftest_output(std::string_view line);
// From the present line on. The ends are known by their LIDs. Each size of message gives a result.
void read_perftest_output(LineReader& lines, const Fabric& fabric, std::vector<PairResult>& results);

}  // namespace ibweave
