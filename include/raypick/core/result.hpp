// How a call reports bad input. A miss is not an error: it is an empty std::optional.
#pragma once

#include <cassert>
#include <new>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include <raypick/detail/compiler.hpp>

namespace raypick {

/// The kind of an `Error`, for a program to test. New kinds are added at the end.
enum class ErrorCode {
    not_finite,           ///< A NaN or an infinity.
    singular_matrix,      ///< A matrix with no inverse.
    not_affine,           ///< A view or model matrix with a perspective part, often a transposed one.
    depth_contradiction,  ///< A projection whose depth runs against the `Convention`.
    empty_viewport,       ///< A window, framebuffer or viewport with no area.
    out_of_range,         ///< An index past the end of what it indexes.
    too_large,            ///< Input past a stated limit.
    invalid_argument,     ///< Any other value that cannot be right.
    stale_id,             ///< An ID of something that has been removed.
    in_use,               ///< Something that cannot be removed while others refer to it.
    graphics_failure,     ///< A graphics API refused, or lacks something.
};

struct Error {
    ErrorCode code;
    std::string message;  ///< A description of the cause, for people to read. Its wording may change.
};

/// A value or an `Error`. Test it, then dereference it or read `error()`.
template <class Value>
class Result {
public:
    Result(Value value) : value_(std::move(value)), has_value_(true) {}
    Result(Error error) : error_(std::move(error)) {}

    // A `Result` can be copied and moved wherever `Value` can.
    Result(const Result& other) requires std::is_copy_constructible_v<Value> : error_(other.error_) {
        if (other.has_value_) {
            emplace(other.value_);
        }
    }
    Result(Result&& other) noexcept(std::is_nothrow_move_constructible_v<Value>)
        : error_(std::move(other.error_)) {
        if (other.has_value_) {
            emplace(std::move(other.value_));
        }
    }
    Result& operator=(const Result& other) requires std::is_copy_constructible_v<Value> {
        *this = Result(other);
        return *this;
    }
    Result& operator=(Result&& other) noexcept(std::is_nothrow_move_constructible_v<Value>) {
        if (this != &other) {
            reset();
            error_ = std::move(other.error_);
            if (other.has_value_) {
                emplace(std::move(other.value_));
            }
        }
        return *this;
    }
    ~Result() { reset(); }

    [[nodiscard]] bool has_value() const { return has_value_; }
    explicit operator bool() const { return has_value(); }

    Value& operator*() & { return *operator->(); }
    const Value& operator*() const& { return *operator->(); }
    /// A temporary returns its value by value, so that `for (auto x : *call())` does not dangle.
    Value operator*() && { return std::move(*operator->()); }

    Value* operator->() RAYPICK_BORROWED {
        assert(has_value() && "this Result holds an error");
        return &value_;
    }
    const Value* operator->() const RAYPICK_BORROWED {
        assert(has_value() && "this Result holds an error");
        return &value_;
    }

    [[nodiscard]] const Error& error() const {
        assert(!has_value() && "this Result holds a value");
        return error_;
    }

private:
    template <class From>
    void emplace(From&& value) {
        ::new (static_cast<void*>(&value_)) Value(std::forward<From>(value));
        has_value_ = true;
    }
    void reset() {
        if (has_value_) {
            value_.~Value();
        }
        has_value_ = false;
    }

    // This is a union because the headers name dozens of Result types, and each std::optional is slow to
    // compile.
    union {
        Value value_;
    };
    bool has_value_ = false;
    Error error_{};
};

/// Success or an `Error`, from a call that returns no value.
template <>
class Result<void> {
public:
    Result() = default;
    Result(Error error) : has_value_(false), error_(std::move(error)) {}

    [[nodiscard]] bool has_value() const { return has_value_; }
    explicit operator bool() const { return has_value(); }

    [[nodiscard]] const Error& error() const {
        assert(!has_value() && "this Result holds no error");
        return error_;
    }

private:
    bool has_value_ = true;
    Error error_{};
};

}  // namespace raypick
