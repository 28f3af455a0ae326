#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ibweave {

using Number = std::optional<std::uint64_t>;

constexpr bool is_blank(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

constexpr char lower_case(char byte) {
    return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}

// By byte; 16 for one that is no hexadecimal digit.
inline constexpr std::array<std::uint8_t, 256> kDigitValues = [] {
    std::array<std::uint8_t, 256> values{};
    for (std::size_t byte = 0; byte < values.size(); ++byte)
        values[byte] = std::min<std::size_t>(
            16, std::string_view("0123456789abcdef").find(lower_case(static_cast<char>(byte))));
    return values;
}();

inline std::string in_lower_case(std::string_view text) {
    std::string result(text);
    for (char& byte : result) byte = lower_case(byte);
    return result;
}

constexpr bool same_but_for_case(std::string_view a, std::string_view b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](char x, char y) { return lower_case(x) == lower_case(y); });
}

constexpr std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

// Without the blanks at either end, and then without a pair of single or double quotes.
constexpr std::string_view unquoted(std::string_view text) {
    text = trimmed(text);
    const bool is_quoted = text.size() >= 2 && text[0] == text.back() && (text[0] == '"' || text[0] == '\'');
    return is_quoted ? text.substr(1, text.size() - 2) : text;
}

// In lower case, without blanks and underscores.
inline std::string name_key(std::string_view name) {
    std::string key;
    for (const char byte : name) {
        if (!is_blank(byte) && byte != '_') key += lower_case(byte);
    }
    return key;
}

inline bool is_any_of(std::string_view word, std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [&](std::string_view name) { return same_but_for_case(word, name); });
}

// Takes one line apart from left to right, ignoring letter case and the blanks between its parts.
// A call that fails consumes nothing.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) { advance(0); }

    std::string_view rest() const { return rest_; }
    bool done() const { return rest_.empty(); }

    // `words` is in lower case. A space in it stands for any number of blanks.
    bool eat(std::string_view words) {
        std::size_t at = 0;
        for (const char wanted : words) {
            if (wanted == ' ') {
                while (at < rest_.size() && is_blank(rest_[at])) ++at;
            } else if (at == rest_.size() || lower_case(rest_[at++]) != wanted) {
                return false;
            }
        }
        advance(at);
        return true;
    }

    // Moves past the first occurrence of `words`.
    bool seek(std::string_view words) { return until(words).has_value(); }

    // Likewise, and gives the text before it.
    std::optional<std::string_view> until(std::string_view words) {
        for (Scanner ahead = *this; !ahead.done(); ahead.rest_.remove_prefix(1)) {
            const std::string_view before = rest_.substr(0, rest_.size() - ahead.rest_.size());
            if (ahead.eat(words)) {
                *this = ahead;
                return before;
            }
        }
        return std::nullopt;
    }

    [[gnu::always_inline]] Number decimal() { return digits(0, 10); }
    // With or without 0x.
    [[gnu::always_inline]] Number hex() { return digits(has_hex_prefix() ? 2 : 0, 16); }
    // Hexadecimal only after 0x.
    Number number() { return has_hex_prefix() ? hex() : decimal(); }
    // What `read` gives, if nothing is left after it.
    Number only(Number (Scanner::*read)()) const {
        Scanner ahead = *this;
        const Number found = (ahead.*read)();
        return ahead.done() ? found : std::nullopt;
    }
    bool has_hex_prefix() const {
        return rest_.size() >= 2 && rest_[0] == '0' && lower_case(rest_[1]) == 'x';
    }

    std::string_view word() {
        std::size_t size = 0;
        while (size < rest_.size() && !is_blank(rest_[size])) ++size;
        const std::string_view found = rest_.substr(0, size);
        advance(size);
        return found;
    }

    // The text between the double quote that comes next and the one after it.
    std::optional<std::string_view> quoted() { return between_quotes(rest_.find('"', 1)); }
    // Likewise up to the line's last double quote, since a node description may hold some.
    std::optional<std::string_view> quoted_to_last() { return between_quotes(rest_.rfind('"')); }

private:
    void advance(std::size_t count) {
        while (count < rest_.size() && is_blank(rest_[count])) ++count;
        rest_.remove_prefix(count);
    }

    // Not by std::from_chars, whose call costs several times what the short numbers of a table do.
    [[gnu::always_inline]] Number digits(std::size_t first, unsigned base) {
        std::uint64_t value = 0;
        std::size_t end = first;
        for (; end < rest_.size(); ++end) {
            const unsigned digit = kDigitValues[static_cast<unsigned char>(rest_[end])];
            if (digit >= base) break;
            if (__builtin_mul_overflow(value, base, &value) || __builtin_add_overflow(value, digit, &value))
                return std::nullopt;
        }
        if (end == first) return std::nullopt;
        advance(end);
        return value;
    }

    std::optional<std::string_view> between_quotes(std::size_t closing) {
        if (!rest_.starts_with('"') || closing == 0 || closing == std::string_view::npos) return std::nullopt;
        const std::string_view found = rest_.substr(1, closing - 1);
        advance(closing + 1);
        return found;
    }

    std::string_view rest_;
};

}  // namespace ibweave
