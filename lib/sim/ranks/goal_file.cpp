#include "sim/ranks/goal_file.h"

#include <algorithm>
#include <unordered_map>

#include "base/counts.h"
#include "fabric/names.h"
#include "formats/text/line_reader.h"

namespace ibweave::sim {
namespace {

constexpr std::size_t kShownBytes = 60;

std::string_view take_name(Scanner& words) {
    const std::string_view rest = words.rest();
    const auto is_in_name = [](char byte) {
        return byte == '_' || (byte >= '0' && byte <= '9') ||
               (lower_case(byte) >= 'a' && lower_case(byte) <= 'z');
    };
    const std::string_view name = rest.substr(0, std::ranges::find_if_not(rest, is_in_name) - rest.begin());
    words = Scanner(rest.substr(name.size()));
    return name;
}

class GoalReader {
public:
    explicit GoalReader(const std::filesystem::path& path) : lines_(path, kTopologyLimits, unused_) {}

    Goal read() {
        while (lines_.next()) {
            const std::string code = without_comments(lines_.line());
            for (std::size_t start = 0, end = 0; start < code.size(); start = end + 1) {
                end = std::min(code.find_first_of(";{}", start), code.size());
                read_statement(trimmed(std::string_view(code).substr(start, end - start)));
                if (code[end] == '}') close_rank();
            }
        }
        if (is_in_comment_) lines_.fail("the file ends inside a comment; close it with */");
        if (rank_ != kNone)
            lines_.fail("the file ends inside rank {}, so it may be cut short; close it with }}", rank_);
        if (goal_.rank_count == 0)
            throw Error("{}: there is no `num_ranks N`; give a schedule in GOAL's text form", lines_.name());
        goal_.source = lines_.name();
        std::ranges::stable_sort(goal_.dependencies, {}, &Goal::Dependency::first);
        return std::move(goal_);
    }

private:
    struct NamedDependency {
        std::string then, first;
        bool needs_only_start = false;
        unsigned line = 0;
    };

    std::string without_comments(std::string_view line) {
        std::string code;
        for (; !line.empty() && (is_in_comment_ || !line.starts_with("//")); line.remove_prefix(1)) {
            if (line.starts_with(is_in_comment_ ? "*/" : "/*")) {
                is_in_comment_ = !is_in_comment_;
                line.remove_prefix(1);
                code += ' ';
            } else if (!is_in_comment_) {
                code += line.front();
            }
        }
        return code;
    }

    void read_statement(std::string_view text) {
        if (text.empty()) return;
        Scanner words(text);
        if (goal_.rank_count == 0) {
            // What stands above is a title or a prompt.
            if (Scanner(text).eat("rank ") && Scanner(text.substr(4)).only(&Scanner::decimal))
                lines_.fail("a rank comes before the number of ranks; start with `num_ranks N`");
            if (!words.eat("num_ranks")) return;
            goal_.rank_count = lines_.need(words.decimal(), "the number of ranks", kMaxUnicastLid);
            if (goal_.rank_count == 0) lines_.fail("there are no ranks; give 1 or more");
            has_block_.resize(goal_.rank_count);
        } else if (rank_ == kNone) {
            if (!words.eat("rank"))
                refuse_statement(text, "is outside a rank; put it between `rank R {` and `}`");
            rank_ = lines_.need(words.decimal(), "a rank", goal_.rank_count - 1);
            if (has_block_[rank_]) lines_.fail("rank {} has a second block; join the two", rank_);
            has_block_[rank_] = true;
        } else {
            read_in_rank(words, text);
        }
        if (!words.done())
            refuse_statement(words.rest(), "is left over; put each statement on a line of its own");
    }

    void read_in_rank(Scanner& words, std::string_view text) {
        const std::string_view name = take_name(words);
        if (words.eat(":")) {
            const std::string_view verb = take_name(words);
            return add_operation(name, verb, words, text);
        }
        const bool needs_only_start = words.eat("irequires");
        if (!needs_only_start && !words.eat("requires")) return add_operation("", name, words, text);
        if (++dependency_count_ > kMaxGoalDependencies)
            lines_.fail("there are more dependencies than the limit of {}; shorten the schedule",
                        count_text(kMaxGoalDependencies));
        named_.push_back(
            {std::string(name), std::string(take_name(words)), needs_only_start, lines_.number()});
    }

    void add_operation(std::string_view label, std::string_view verb, Scanner& words, std::string_view text) {
        Step step{.rank = rank_, .id = static_cast<std::uint32_t>(goal_.operations.size())};
        if (same_but_for_case(verb, "calc")) {
            step.kind = Step::Kind::Compute;
            step.size = lines_.need(words.decimal(), "a time in nanoseconds", kMaxGoalComputeNs);
            if ((compute_ns_ += step.size) > kMaxGoalComputeNs)
                lines_.fail(
                    "the ranks compute for more than the limit of {} ns together; shorten the schedule",
                    count_text(kMaxGoalComputeNs));
        } else if (same_but_for_case(verb, "send") || same_but_for_case(verb, "recv")) {
            step.kind = same_but_for_case(verb, "send") ? Step::Kind::Send : Step::Kind::Receive;
            read_message(step, words, text);
        } else {
            refuse_statement(text, "is no statement of GOAL; write send, recv, calc, requires or irequires");
        }
        if (words.eat("cpu")) step.cpu = lines_.need(words.decimal(), "a CPU", UINT8_MAX);
        if (step.kind != Step::Kind::Compute && words.eat("nic"))
            step.nic = lines_.need(words.decimal(), "a NIC", UINT8_MAX);
        if (step.id == kMaxGoalSteps)
            lines_.fail("there are more steps than the limit of {}; shorten the schedule",
                        count_text(kMaxGoalSteps));
        if (label.size() > kLongestGoalLabel)
            lines_.fail("a label is longer than the limit of {} bytes; shorten it", kLongestGoalLabel);
        if (!label.empty() && !labels_.try_emplace(std::string(label), step.id).second)
            lines_.fail("rank {} has the label {} twice; rename one", rank_, label);
        goal_.operations.push_back({step, std::string(label), lines_.number()});
    }

    void read_message(Step& step, Scanner& words, std::string_view text) {
        const bool is_send = step.kind == Step::Kind::Send;
        const auto number_or_any = [&](std::string_view what, std::uint32_t most) -> std::uint32_t {
            return !is_send && words.eat("-1") ? kAny : lines_.need(words.decimal(), what, most);
        };
        step.size = lines_.need(words.decimal(), "a size in bytes", kMaxGoalMessageBytes);
        if (!words.eat(is_send ? "b to" : "b from"))
            refuse_statement(text, is_send ? "is not as in `send 8b to 1`; correct it"
                                           : "is not as in `recv 8b from 1`; correct it");
        step.peer = number_or_any("a rank", goal_.rank_count - 1);
        if (words.eat("tag")) step.tag = number_or_any("a tag", kAny - 1);
    }

    void close_rank() {
        if (goal_.rank_count == 0) return;
        if (rank_ == kNone) lines_.fail("this }} closes no rank; remove it");
        for (const NamedDependency& named : named_) {
            const auto step = [&](const std::string& label) {
                if (const auto found = labels_.find(label); found != labels_.end()) return found->second;
                throw Error("{}: rank {} has no label \"{}\"; correct it", lines_.place(named.line), rank_,
                            label.substr(0, kShownBytes));
            };
            goal_.dependencies.push_back({step(named.first), step(named.then), named.needs_only_start});
        }
        named_.clear();
        labels_ = {};
        rank_ = kNone;
    }

    [[noreturn]] void refuse_statement(std::string_view text, std::string_view cause) const {
        lines_.fail("\"{}\" {}", printable(text.substr(0, kShownBytes)), cause);
    }

    Warnings unused_;
    LineReader lines_;
    Goal goal_;
    bool is_in_comment_ = false;
    std::vector<bool> has_block_;
    std::uint64_t compute_ns_ = 0;
    std::size_t dependency_count_ = 0;
    // Of the rank that is being read.
    std::uint32_t rank_ = kNone;
    std::unordered_map<std::string, std::uint32_t> labels_;
    std::vector<NamedDependency> named_;
};

}  // namespace

Goal read_goal(const std::filesystem::path& path) {
    return GoalReader(path).read();
}

}  // namespace ibweave::sim
