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

std::optional<Unguardable> why_unguardable(std::string_view engine, bool has_sls, bool nue_has_one_vl) {
    const bool is_nue = engine == "nue";
    if (is_nue ? nue_has_one_vl : !has_sls) return std::nullopt;
    return Unguardable{
        fmt::format("{} cannot be guarded, and sends its tables unstaged: it avoids deadlock by "
                    "SLs, which running connections do not follow",
                    engine),
        is_nue ? "set nue_max_num_vls 1, or drop --guard" : "use nue or updn, or drop --guard"};
}

}  // namespace ibweave
