// Turns the fuzzer's bytes into values. A change to what is read, or to its order, changes the meaning of
// every file in inputs/. Never read twice in one call's arguments or one sum, whose order is the compiler's
// choice: braces have one.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <random>
#include <span>

#include <glm/ext/matrix_transform.hpp>

#include <raypick/core/math.hpp>

namespace rp = raypick;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size);

namespace fuzz {

/// The size of coordinates and of `t` in docs/guarantees.md. What is not finite is never hit, which is no
/// limit.
inline bool in_limits(double value) {
    return !std::isfinite(value) || value == 0 || (std::abs(value) >= 1e-18 && std::abs(value) <= 1e18);
}

class Input {
public:
    /// The first byte says how many numbers are wild. The next four seed the bytes that follow the last.
    explicit Input(std::span<const std::uint8_t> bytes) : bytes_(bytes) {
        wild_share_ = one_of({0, 0, 0, 1, 2, 6, 20, 70});
        more_.seed(bits<std::uint32_t>());
    }

    std::uint8_t byte() {
        return next_ < bytes_.size() ? bytes_[next_++] : static_cast<std::uint8_t>(more_() >> 16U);
    }

    template <class Word>
    Word bits() {
        std::uint64_t word = 0;
        for (std::size_t i = 0; i < sizeof(Word); ++i) {
            word = word << 8U | byte();
        }
        return static_cast<Word>(word);
    }

    /// `count` is from 1 to 65,536.
    std::size_t below(std::size_t count) { return (count > 256 ? bits<std::uint16_t>() : byte()) % count; }
    int between(int lo, int hi) {
        return lo + static_cast<int>(below(static_cast<std::size_t>(hi - lo + 1)));
    }
    bool one_in(std::size_t count) { return below(count) == count - 1; }
    bool is_wild() { return byte() < wild_share_; }

    template <class Value>
    Value one_of(std::initializer_list<Value> values) {
        return values.begin()[below(values.size())];
    }
    template <class Values>
    auto& among(Values& values) {
        return values[below(values.size())];
    }
    template <class Enum>
    Enum up_to(Enum last) {
        return static_cast<Enum>(between(0, static_cast<int>(last)));
    }

    /// `usual`, or now and then any value at all.
    template <class Value>
    Value or_wild(Value usual) {
        if (!is_wild()) {
            return usual;
        }
        using Limits = std::numeric_limits<Value>;
        if constexpr (std::integral<Value>) {
            return one_of<Value>({0, 1, static_cast<Value>(-1), Limits::min(), Limits::max(),
                                  Limits::max() / 2, Limits::max() / 2 + 1, bits<Value>(), byte()});
        } else {
            using Word = std::conditional_t<sizeof(Value) == 4, std::uint32_t, std::uint64_t>;
            const auto size =
                one_of<Value>({0, Limits::quiet_NaN(), Limits::infinity(), Limits::max(), Limits::min(),
                               Limits::denorm_min(), std::bit_cast<Value>(bits<Word>()),
                               std::ldexp(usual, between(-60, 60)),
                               std::ldexp(usual, between(-Limits::max_exponent, Limits::max_exponent))});
            stayed_in_limits_ = stayed_in_limits_ && in_limits(size);
            return one_in(2) ? -size : size;
        }
    }

    [[nodiscard]] bool is_tame() const { return wild_share_ == 0; }
    /// Whether every number so far was within the limits.
    [[nodiscard]] bool stayed_in_limits() const { return stayed_in_limits_; }

    /// From -4 to 4, and mostly on a coarse grid, so that rays meet edges, vertices and ties exactly.
    template <rp::Scalar T>
    T nice() {
        const int parts = one_of({1, 1, 1, 2, 4, 10, 3, 4096});
        const T value = static_cast<T>(between(-4 * parts, 4 * parts)) / static_cast<T>(parts);
        return one_in(32) ? value * (1 + std::numeric_limits<T>::epsilon()) : value;
    }
    template <rp::Scalar T>
    T number() {
        return or_wild(nice<T>());
    }
    template <rp::Scalar T>
    T length() {
        return or_wild(one_of<T>({1, 1, 2, T(0.5), T(0.1), 3, T(0.001)}));
    }
    template <rp::Scalar T>
    rp::Vec3<T> vec3() {
        return {number<T>(), number<T>(), number<T>()};
    }
    template <rp::Scalar T>
    rp::Vec3<T> lengths() {
        return {length<T>(), length<T>(), length<T>()};
    }

    template <rp::Scalar T>
    rp::Mat4<T> spoiled(rp::Mat4<T> matrix) {
        for (int column = 0; column < 4; ++column) {
            T& entry = matrix[column][between(0, 3)];
            entry = or_wild(entry);
        }
        return matrix;
    }

    /// Moved, and perhaps turned, scaled, mirrored, sheared or flattened.
    template <rp::Scalar T>
    rp::Mat4<T> model() {
        rp::Mat4<T> matrix = glm::translate(rp::Mat4<T>(1), vec3<T>());
        if (one_in(3)) {
            const T angle = nice<T>();
            matrix = glm::rotate(matrix, angle, rp::Vec3<T>{nice<T>(), 1, nice<T>()});
        }
        if (one_in(3)) {
            matrix = glm::scale(matrix, one_in(2) ? vec3<T>() : lengths<T>());
        }
        if (one_in(6)) {
            matrix *= rp::Mat4<T>(glm::mat<3, 3, T>{vec3<T>(), vec3<T>(), vec3<T>()});
        }
        return spoiled(matrix);
    }

private:
    std::span<const std::uint8_t> bytes_;
    std::size_t next_ = 0;
    std::minstd_rand more_;
    int wild_share_ = 0;  ///< Out of 256.
    bool stayed_in_limits_ = true;
};

// One for each subject.
void meshes(Input& in);
void scenes(Input& in);
void cameras(Input& in);
void selections(Input& in);
void id_images(Input& in);
void fields(Input& in);
void changes(Input& in);
void double_selections(Input& in);

}  // namespace fuzz
