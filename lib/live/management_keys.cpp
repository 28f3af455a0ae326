#include "live/management_keys.h"

#include <unistd.h>

#include "formats/opensm_cache.h"
#include "formats/text/line_reader.h"

namespace ibweave {

ManagementKeys ManagementKeys::read(const std::filesystem::path& file) {
    ManagementKeys keys;
    std::map<std::uint64_t, std::size_t> uses;
    Warnings ignored;
    LineReader lines(file, kListLimits, ignored);
    while (lines.next()) {
        Scanner text(lines.line());
        if (!text.has_hex_prefix()) {
            lines.skip();
            continue;
        }
        const Number port = text.number();
        const Number key = text.number();
        if (!port || !key || !text.done())
            lines.fail(
                "expected a port's GUID and its M_Key, as in OpenSM's guid2mkey; correct it, or give -y");
        keys.by_port_[Guid{*port}] = *key;
        if (++uses[*key] > uses[keys.usual_]) keys.usual_ = *key;
    }
    keys.origin_ = "those in " + file_name(file);
    return keys;
}

ManagementKeys ManagementKeys::of_local_opensm() {
    const std::filesystem::path file = opensm_cache_folder() / "guid2mkey";
    return access(file.c_str(), R_OK) == 0 ? read(file) : ManagementKeys();
}

std::uint64_t ManagementKeys::of(Guid port) const {
    const auto found = by_port_.find(port);
    return found == by_port_.end() ? usual_ : found->second;
}

std::string ManagementKeys::advice() const {
    return fmt::format(
        "a port with M_Key protection is silent to a wrong key (tried: {}); if the subnet has an M_Key, give "
        "it with -y or --guid2mkey, and otherwise raise the timeout with -t",
        origin_);
}

}  // namespace ibweave
