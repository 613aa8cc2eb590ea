// Prints lists, optionals and members, for print.hpp.
#pragma once

#include <initializer_list>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>

#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

template <class Value>
void print(std::ostream& out, const Value& value);

/// Prints `[a, b, c]`, cut short if the list is long.
template <class At>
void print_list(std::ostream& out, std::size_t count, At at) {
    // The limit keeps a large selection or image from flooding a log.
    constexpr std::size_t max_printed = 32;
    out << '[';
    for (std::size_t i = 0; i < lesser(count, max_printed); ++i) {
        print(out << (i > 0 ? ", " : ""), at(i));
    }
    if (count > max_printed) {
        out << ", and " << count - max_printed << " more";
    }
    out << ']';
}

/// Prints any value, including the types of GLM and of the standard library, for which raypick must not
/// define operators.
template <class Value>
void print(std::ostream& out, const Value& value) {
    if constexpr (std::same_as<Value, bool>) {
        out << (value ? "true" : "false");
    } else if constexpr (Scalar<Value>) {
        std::abs(value) == unbounded<Value> ? out << (value < 0 ? "-unbounded" : "unbounded") : out << value;
    } else if constexpr (requires { value.value(); }) {
        value ? print(out, *value) : static_cast<void>(out << "none");
    } else if constexpr (requires { typename Value::length_type; }) {
        using Index = typename Value::length_type;
        print_list(out, static_cast<std::size_t>(Value::length()),
                   [&](std::size_t i) { return value[static_cast<Index>(i)]; });
    } else if constexpr (!std::same_as<Value, std::string> && requires { value.begin()[0]; }) {
        print_list(out, value.size(),
                   [&](std::size_t i) { return value.begin()[static_cast<std::ptrdiff_t>(i)]; });
    } else {
        out << value;
    }
}

/// Prints `Type{a: 1, b: 2}`, where `members` is the text "value.a, value.b".
std::ostream& print_members(std::ostream& out, std::string_view type, std::string_view members,
                            const auto&... values) {
    const auto next_name = [&members] {
        members.remove_prefix(members.find('.') + 1);
        return members.substr(0, members.find(','));
    };
    out << type;
    const char* separator = "{";
    (print(out << std::exchange(separator, ", ") << next_name() << ": ", values), ...);
    return out << '}';
}

/// Prints the name of an enumerator, or its number if that is out of range.
inline std::ostream& print_name(std::ostream& out, int number, std::initializer_list<const char*> names) {
    return number >= 0 && number < static_cast<int>(names.size()) ? out << names.begin()[number]
                                                                  : out << number;
}

}  // namespace raypick::detail
