#include "report/layout/labels.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "base/printable.h"
#include "fabric/names.h"
#include "report/arrangement.h"

namespace ibweave::report {
namespace {

constexpr std::string_view kEllipsis = "..";

// Whether a name may be cut before that place.
using CutRule = bool (*)(const std::string& name, std::size_t at);

bool between_words(const std::string& name, std::size_t at) {
    return std::isalnum(name[at - 1]) == 0 || std::isalnum(name[at]) == 0;
}

bool outside_numbers(const std::string& name, std::size_t at) {
    return std::isdigit(name[at - 1]) == 0 || std::isdigit(name[at]) == 0;
}

// The places at which the name parts from another one.
std::set<std::size_t> partings(const std::string& name, const std::set<std::string>& names) {
    std::set<std::size_t> places;
    for (std::size_t at = 0; at < name.size(); ++at) {
        const std::string stem = name.substr(0, at);
        const auto later = names.lower_bound(stem + static_cast<char>(name[at] + 1));
        const bool has_earlier = !names.lower_bound(stem)->starts_with(stem + name[at]);
        if (has_earlier || (later != names.end() && later->starts_with(stem))) places.insert(at);
    }
    return places;
}

struct Stretch {
    std::string text;
    bool tells = false;  // the name from another
};

std::vector<Stretch> stretches_of(const std::string& name, const std::set<std::size_t>& parts_at,
                                  CutRule may_cut) {
    std::vector<Stretch> stretches;
    for (std::size_t start = 0, end = 1; end <= name.size(); ++end) {
        if (end < name.size() && !may_cut(name, end)) continue;
        const bool tells = parts_at.lower_bound(start) != parts_at.lower_bound(end);
        if (stretches.empty() || stretches.back().tells != tells) stretches.push_back({"", tells});
        stretches.back().text += name.substr(start, end - start);
        start = end;
    }
    return stretches;
}

std::size_t next_word(const std::string& text, std::size_t from) {
    while (from < text.size() && !(std::isalnum(text[from]) != 0 && between_words(text, from))) ++from;
    return from;
}

// Leaves out stretches that tell nothing, the longest first, until the name fits. It may still not.
std::string shortened(std::vector<Stretch> stretches) {
    const auto gain = [](const Stretch& stretch) { return stretch.tells ? 0 : stretch.text.size(); };
    while (true) {
        std::string label;
        for (const Stretch& stretch : stretches) label += stretch.text;
        Stretch& longest = *std::ranges::max_element(stretches, {}, gain);
        if (label.size() <= kLongestLabel || gain(longest) <= kEllipsis.size()) return label;
        // It loses its start, or its end if that is the end of the name.
        const std::size_t excess = label.size() + kEllipsis.size() - kLongestLabel;
        std::string& text = longest.text;
        if (excess >= text.size()) {
            text = kEllipsis;
        } else if (&longest == &stretches.back()) {
            text.replace(text.size() - excess, excess, kEllipsis);
        } else {
            text.replace(0, next_word(text, excess), kEllipsis);
        }
    }
}

std::string fitted(const std::string& name, const std::set<std::string>& names) {
    if (name.size() <= kLongestLabel) return name;
    const std::set<std::size_t> parts_at = partings(name, names);
    std::string label;
    for (const CutRule may_cut : {between_words, outside_numbers}) {
        label = shortened(stretches_of(name, parts_at, may_cut));
        if (label.size() <= kLongestLabel) return label;
    }
    return label.replace(0, label.size() + kEllipsis.size() - kLongestLabel, kEllipsis);
}

// Each label that is empty or shared becomes that many of the last digits of the GUID.
void replace_shared(const Fabric& fabric, std::size_t digits, std::vector<std::string>& labels) {
    std::map<std::string, unsigned> uses;
    for (const std::string& label : labels) ++uses[label];
    for (SwitchId id{0}; id < labels.size(); ++id) {
        if (!labels[id].empty() && uses[labels[id]] == 1) continue;
        const std::string guid = guid_text(fabric.switches()[id].guid);
        labels[id] = fmt::format("{}{}", kEllipsis, guid.substr(guid.size() - digits));
    }
}

}  // namespace

std::vector<std::string> switch_labels(const Fabric& fabric) {
    std::vector<std::string> labels;
    for (SwitchId id{0}; id < fabric.switches().size(); ++id) {
        const std::string& description = fabric.switch_node(id).description;
        labels.push_back(is_nameless(description) ? "" : visible(without_model(description)));
    }
    std::set<std::string> names(labels.begin(), labels.end());
    names.erase("");
    for (std::string& label : labels) label = fitted(label, names);
    for (const std::size_t digits : {6, 16}) replace_shared(fabric, digits, labels);
    return labels;
}

}  // namespace ibweave::report
