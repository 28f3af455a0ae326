// Moves routes off cables that stay hot, keeps the moves that help, and takes those back once their hosts are
// idle.
#pragma once

#include <list>

#include "control/poll.h"

namespace ibweave::control {

class Rerouting {
public:
    // Without `may_begin` it only follows up what it has begun.
    void review(const Poll& poll, bool may_begin);
    bool is_on_trial() const;
    // Whether it has yet to try its hand at that root.
    bool may_cure(const Poll& poll, const counters::Root& root) const;
    void describe(Measures& measures, Standing& standing) const;

private:
    struct Move {
        std::string deed;
        std::vector<Diversion> diversions;
        std::optional<Trial> trial;
        unsigned idle_polls = 0;
    };

    // False once it is to be taken back.
    bool follow_up(const Poll& poll, Move& move);
    void begin(const Poll& poll);

    Patience patience_;
    std::list<Move> moves_;
};

}  // namespace ibweave::control
