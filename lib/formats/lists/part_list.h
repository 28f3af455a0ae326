// Switches and cables as an operator names them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "fabric/fabric.h"
#include "formats/lists/list_file.h"
#include "formats/text/warnings.h"

namespace ibweave {

// A whole switch, or the cable at one of its ports.
struct Part {
    SwitchId at = kNone;
    std::optional<Port> port{};

    // Of the switch's ports.
    bool has_cable_at(const Channel& own) const {
        return own.cable != kNone && port.value_or(own.port) == own.port;
    }
    bool operator==(const Part&) const = default;
};

// A switch, or a switch and a port, as Names takes them, or several with ranges and commas: "spine-[1-2]",
// "leaf-3:7-8,11", "leaf-[1-2]:7" or "spine-1,leaf-3:7". Throws Error when one is unknown or ambiguous, or a
// port has no cable.
std::vector<Part> find_parts(const Fabric& fabric, std::string_view text);

struct ListedParts {
    unsigned number = 0;
    std::string line;
    std::vector<Part> parts{};  // that no line above names
    std::string fault{};        // if it names no part

    void warn_of_fault(LineWarnings& warnings) const {
        warnings.add(number, fault + " (the line is left out)");
    }
};

// Each line of a list, as for parts_in().
std::vector<ListedParts> parts_by_line(const ListFile& list, const Fabric& fabric);

// Such parts on each line, with # comments. A line that names no part is left out, with a warning. Throws
// Error past a limit.
std::vector<Part> parts_in(const ListFile& list, const Fabric& fabric, Warnings& warnings);

}  // namespace ibweave
