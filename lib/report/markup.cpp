#include "report/markup.h"

#include "base/printable.h"

namespace ibweave::report {

std::string escaped(std::string_view text) {
    std::string out;
    for (const char letter : visible(text)) {
        if (std::string_view("&<>\"'").find(letter) != std::string_view::npos) {
            append(out, "&#{};", int{letter});
        } else {
            out += letter;
        }
    }
    return out;
}

}  // namespace ibweave::report
