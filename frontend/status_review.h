// Whether a status needs the operator's attention.
#pragma once

#include "manager/status.h"

namespace ibweave {

struct StatusReview {
    bool is_stale = false;
    std::vector<std::string> findings;  // the gravest first
};

// A stale status, or a standby's, is changed so that it calls no part safe to pull. `strict` counts missing
// and slow parts too, and better tables that were forgone. The status of a writer that `has_ended` is stale.
StatusReview review(Status& status, std::int64_t now, unsigned max_age, bool strict, bool has_ended = false);

// "5 min ago", "never"
std::string age_words(std::int64_t time, std::int64_t now);

}  // namespace ibweave
