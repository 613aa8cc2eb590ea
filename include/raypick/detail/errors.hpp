// Puts together the message of an Error.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>

#include <raypick/core/result.hpp>

namespace raypick::detail {

/// One piece of a message: either text or an integer.
struct MessagePart {
    const char* words = nullptr;
    long long number = 0;

    MessagePart(const char* text) : words(text) {}
    MessagePart(const std::string& text) : words(text.c_str()) {}
    template <std::integral Number>
    MessagePart(Number value) : number(static_cast<long long>(value)) {}
};

/// Concatenates the parts. It is not inlined, which keeps string code out of each caller.
RAYPICK_NOINLINE inline std::string join(std::initializer_list<MessagePart> parts) {
    std::string text;
    for (const MessagePart& part : parts) {
        text.append(part.words != nullptr ? part.words : std::to_string(part.number).c_str());
    }
    return text;
}

RAYPICK_COLD inline Error make_error(ErrorCode code, std::initializer_list<MessagePart> parts) {
    return {code, join(parts)};
}

/// Returns the error for a triangle or a segment, named by `noun`, that uses a vertex that does not exist.
inline Error index_error(const char* noun, std::size_t element, std::int64_t vertex,
                         std::size_t vertex_count) {
    const bool is_restart = vertex == UINT8_MAX || vertex == UINT16_MAX || vertex == UINT32_MAX;
    return make_error(
        ErrorCode::out_of_range,
        {noun, " ", element, " uses vertex ", vertex, ", out of range for ", vertex_count, " vertices",
         is_restart ? ". If that index starts a new strip, set `primitive_restart`" : ""});
}

}  // namespace raypick::detail
