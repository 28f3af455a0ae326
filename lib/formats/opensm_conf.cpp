#include "formats/opensm_conf.h"

#include "formats/text/line_reader.h"

namespace ibweave {

std::optional<ConfSetting> scan_conf_setting(std::string_view line) {
    Scanner text(line.substr(0, line.find('#')));
    if (text.done()) return std::nullopt;
    const std::string_view key = text.word();
    return ConfSetting{std::string(key), std::string(unquoted(text.rest()))};
}

std::vector<ConfSetting> read_opensm_conf(const std::filesystem::path& file) {
    std::vector<ConfSetting> settings;
    Warnings ignored;
    LineReader lines(file, kListLimits, ignored);
    while (lines.next()) {
        if (std::optional<ConfSetting> setting = scan_conf_setting(lines.line()))
            settings.push_back(std::move(*setting));
    }
    return settings;
}

}  // namespace ibweave
