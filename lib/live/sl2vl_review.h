// Judges the SL2VL tables of a running subnet by the VLs that their ports work with. With `qos FALSE` nobody
// programs them, and they hold power-on values or those of an earlier subnet manager.
#pragma once

#include <string>
#include <vector>

#include "fabric/sl2vl_tables.h"
#include "formats/text/warnings.h"

namespace ibweave {

class Sl2VlReview {
public:
    // A port drops an SL whose VL it lacks, so that SL gets VL15 in the result.
    Sl2VlMap as_it_works(Sl2VlMap read, unsigned operational_vls, CableEnd port);

    // Names the ports with such tables. If all have them and SL 0 passes, none is programmed and all are left
    // out.
    void conclude(const FabricPlan& plan, Sl2VlTables& tables, Warnings& warnings) const;

private:
    std::vector<CableEnd> unfit_ports_;
    bool has_fit_table_ = false;
    bool loses_sl0_ = false;
};

}  // namespace ibweave
