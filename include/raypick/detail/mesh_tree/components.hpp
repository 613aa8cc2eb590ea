// Converts the packed numbers of a vertex buffer as a GPU's vertex fetch does.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include <raypick/detail/math/arithmetic.hpp>
#include <raypick/mesh/formats.hpp>

namespace raypick::detail {

/// Returns the bytes of one component, or zero for `native`.
constexpr std::size_t size_of(ComponentFormat format) {
    using Format = ComponentFormat;
    if (format == Format::float32 || format == Format::int32 || format == Format::uint32) {
        return 4;
    }
    if (format == Format::int8 || format == Format::uint8 || format == Format::snorm8 ||
        format == Format::unorm8) {
        return 1;
    }
    return format == Format::native ? 0 : 2;
}

/// Converts an IEEE 754 half. It does no arithmetic on denormal floats, which a program may flush to zero.
inline float from_half(std::uint16_t half) {
    const std::uint32_t exponent = half >> 10U & 0x1FU;
    const std::uint32_t fraction = half & 0x3FFU;
    const std::uint32_t size = exponent == 0
                                   ? std::bit_cast<std::uint32_t>(static_cast<float>(fraction) * 0x1p-24F)
                                   : (exponent == 0x1F ? 0xFF : exponent + 127 - 15) << 23U | fraction << 13U;
    return std::bit_cast<float>((half & 0x8000U) << 16U | size);
}

template <class Stored>
Stored stored_at(const std::byte* address) {
    Stored value{};
    std::memcpy(&value, address, sizeof(Stored));
    return value;
}

/// A signed type has one more negative value than positive, and that too stands for -1.
template <class Stored>
double normalized_at(const std::byte* address) {
    return greater(-1.0, stored_at<Stored>(address) / double{(std::numeric_limits<Stored>::max)()});
}

/// Reads one component. It is not inlined, so every reader of a vertex gets the same bits, whatever the
/// flags.
RAYPICK_NOINLINE inline double read_component(const std::byte* address, ComponentFormat format) {
    switch (format) {
        case ComponentFormat::float16:
            return from_half(stored_at<std::uint16_t>(address));
        case ComponentFormat::float32:
            return stored_at<float>(address);
        case ComponentFormat::int8:
            return stored_at<std::int8_t>(address);
        case ComponentFormat::uint8:
            return stored_at<std::uint8_t>(address);
        case ComponentFormat::int16:
            return stored_at<std::int16_t>(address);
        case ComponentFormat::uint16:
            return stored_at<std::uint16_t>(address);
        case ComponentFormat::int32:
            return stored_at<std::int32_t>(address);
        case ComponentFormat::uint32:
            return stored_at<std::uint32_t>(address);
        case ComponentFormat::snorm8:
            return normalized_at<std::int8_t>(address);
        case ComponentFormat::unorm8:
            return normalized_at<std::uint8_t>(address);
        case ComponentFormat::snorm16:
            return normalized_at<std::int16_t>(address);
        case ComponentFormat::unorm16:
            return normalized_at<std::uint16_t>(address);
        case ComponentFormat::native:
            break;
    }
    return 0;
}

/// A value that an integer `Number` cannot hold, such as a fraction, becomes its greatest, which is out of
/// range as an index.
template <class Number>
Number to_component(double value) {
    if constexpr (std::is_integral_v<Number>) {
        constexpr Number most = (std::numeric_limits<Number>::max)();
        constexpr auto least = static_cast<double>(std::numeric_limits<Number>::lowest());
        return is_finite(value) && value == std::floor(value) && value >= least &&
                       value < static_cast<double>(most)
                   ? static_cast<Number>(value)
                   : most;
    } else {
        return static_cast<Number>(value);
    }
}

/// How many numbers a value is made of. It is zero for a type that is neither a number nor a GLM vector.
template <class Value>
inline constexpr std::size_t component_count = std::is_arithmetic_v<Value> ? 1 : 0;
template <glm::length_t N, class T, glm::qualifier Q>
inline constexpr std::size_t component_count<glm::vec<N, T, Q>> = static_cast<std::size_t>(N);

/// The format in which a `Stored` vector of integers is read as a `Value` of other integers. It is `native`
/// for any other pair of types.
template <class Stored, class Value>
inline constexpr ComponentFormat integer_format = ComponentFormat::native;
template <glm::length_t N, std::integral From, glm::qualifier P, std::integral To, glm::qualifier Q>
requires(sizeof(From) <= 4 && !std::same_as<From, To>) inline constexpr ComponentFormat
    integer_format<glm::vec<N, From, P>, glm::vec<N, To, Q>> =
        std::array{ComponentFormat::uint8, ComponentFormat::int8,   ComponentFormat::uint16,
                   ComponentFormat::int16, ComponentFormat::uint32, ComponentFormat::int32}
            [sizeof(From) / 2 * 2 + (std::is_signed_v<From> ? 1 : 0)];

/// Reads a value whose components follow one another in a format other than `native`.
template <class Value>
RAYPICK_NOINLINE Value read_components(const std::byte* address, ComponentFormat format) {
    if constexpr (std::is_arithmetic_v<Value>) {
        return to_component<Value>(read_component(address, format));
    } else {
        Value value(0);
        for (glm::length_t i = 0; i < Value::length(); ++i, address += size_of(format)) {
            value[i] = to_component<typename Value::value_type>(read_component(address, format));
        }
        return value;
    }
}

}  // namespace raypick::detail
