// The models that an option chooses among, by name.
#pragma once

#include <fmt/format.h>

#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "fabric/names.h"

namespace ibweave::sim {

template <class Entry>
std::vector<std::string> names_in(std::span<const Entry> entries) {
    std::vector<std::string> names;
    for (const Entry& entry : entries) names.emplace_back(entry.name);
    return names;
}

template <class Entry>
const Entry& entry_named(std::span<const Entry> entries, std::string_view name) {
    for (const Entry& entry : entries) {
        if (entry.name == name) return entry;
    }
    throw Error("the simulator has no \"{}\"; choose {}", printable(name),
                fmt::join(names_in(entries), ", "));
}

}  // namespace ibweave::sim
