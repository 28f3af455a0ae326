#include "tools/cli/common/rate_flag.h"

#include "formats/topology/link_rates.h"

namespace ibweave {

void add_rate_option(CLI::App& app, std::optional<LinkRate>& rate, const char* help) {
    const auto take = [&rate](const std::string& text) {
        rate = rate_named(text);
        if (!rate)
            throw CLI::ValidationError(
                "--rate",
                "give SDR, DDR, QDR, FDR10, FDR, EDR, HDR, NDR or XDR, or one with its width, as in 2xHDR");
    };
    app.add_option_function<std::string>("--rate", take, help)->type_name("RATE");
}

}  // namespace ibweave
