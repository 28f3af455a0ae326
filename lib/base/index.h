// Dense indices that cannot be taken for one another.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

namespace ibweave {

// "No such index", for any kind of Index and for plain 32-bit ones.
enum NoIndex : std::uint32_t { kNone = std::numeric_limits<std::uint32_t>::max() };

// Reads as a number, so that it can subscript a flat vector. It is made from a number only on purpose, and
// neither converts to nor compares with an index of another kind.
template <class Kind>
class Index {
public:
    constexpr Index() = default;
    constexpr Index(NoIndex none) : value_(none) {}
    template <std::integral Number>
    constexpr explicit Index(Number number) : value_(static_cast<std::uint32_t>(number)) {}

    constexpr operator std::uint32_t() const { return value_; }
    constexpr Index& operator++() {
        ++value_;
        return *this;
    }
    // The index that many places on. Wider sums stay plain numbers.
    template <std::integral Offset>
    requires(sizeof(Offset) <= sizeof(std::uint32_t)) constexpr Index operator+(Offset offset) const {
        return Index(value_ + offset);
    }

private:
    std::uint32_t value_ = 0;
};

template <class A, class B>
requires(!std::same_as<A, B>) bool operator==(Index<A>, Index<B>) = delete;
template <class A, class B>
requires(!std::same_as<A, B>) bool operator<=>(Index<A>, Index<B>) = delete;

// A vector that refuses an index of another kind than `Id`.
template <class Id, class Item>
class ListBy : public std::vector<Item> {
public:
    using std::vector<Item>::vector;
    using std::vector<Item>::operator[];
    template <class Kind>
    requires(!std::same_as<Index<Kind>, Id>) void operator[](Index<Kind>) const = delete;
    template <class Kind>
    requires(!std::same_as<Index<Kind>, Id>) void operator[](Index<Kind>) = delete;

    // The index that the next item will get.
    Id next_id() const { return Id(this->size()); }
};

}  // namespace ibweave

template <class Kind>
struct std::hash<ibweave::Index<Kind>> : std::hash<std::uint32_t> {};
