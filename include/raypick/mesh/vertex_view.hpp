// One attribute of each vertex, wherever the engine's buffer keeps it.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>

#include <raypick/core/math.hpp>
#include <raypick/detail/mesh_tree/buffer_traits.hpp>

namespace raypick {

/// Where an attribute lies in a buffer, in bytes, as for `glVertexAttribPointer`. Neither member needs to be
/// aligned.
struct VertexLayout {
    std::size_t offset = 0;
    std::size_t stride = 0;  ///< Zero means tightly packed.
};

/// Borrows one `Value` for each vertex. The buffer must outlive the view.
template <class Value>
requires std::is_trivially_copyable_v<Value>
class VertexView {
public:
    VertexView() = default;

    /// Views an array of values.
    template <detail::BorrowedArray Range>
    requires detail::is_stored_as<detail::ElementOf<Range>, Value> VertexView(Range&& values)
        : VertexView(std::as_bytes(std::span(values)), {.stride = sizeof(detail::ElementOf<Range>)}) {}

    /// Views a flat array of numbers, such as x, y, z, x, y, z.
    template <detail::BorrowedArray Range>
    requires detail::is_vector_of<Value, detail::ElementOf<Range>> VertexView(Range&& numbers)
        : VertexView(std::as_bytes(std::span(numbers)), {}) {}

    /// Views one member of an array of structs: `VertexView{vertices, &Vertex::position}`. The member may be
    /// a plain array.
    template <detail::BorrowedArray Range, class Member>
    requires detail::is_stored_as<Member, Value> VertexView(Range&& vertices,
                                                            Member detail::ElementOf<Range>::*member)
        : size_(std::ranges::size(vertices)), stride_(sizeof(detail::ElementOf<Range>)) {
        if (size_ > 0) {
            first_ = reinterpret_cast<const std::byte*>(&(std::ranges::data(vertices)->*member));
        }
    }

    /// Views raw bytes. The view holds every value that lies wholly inside them.
    VertexView(std::span<const std::byte> bytes, VertexLayout layout)
        : stride_(layout.stride == 0 ? value_size : layout.stride) {
        if (layout.offset <= bytes.size() && bytes.size() - layout.offset >= value_size) {
            first_ = bytes.data() + layout.offset;
            size_ = (bytes.size() - layout.offset - value_size) / stride_ + 1;
        }
    }

    [[nodiscard]] std::size_t size() const { return size_; }

    /// Returns one vertex's value. `vertex` must be less than `size()`.
    [[nodiscard]] RAYPICK_INLINE Value operator[](std::size_t vertex) const {
        if constexpr (std::is_same_v<Value, Vec3<float>> || std::is_same_v<Value, Vec3<double>>) {
            // Coordinates that are read one by one go straight to registers. Copying the whole vector would
            // stall on a trip through the stack.
            using T = typename Value::value_type;
            return {detail::coordinate<T>(address(vertex), 0), detail::coordinate<T>(address(vertex), 1),
                    detail::coordinate<T>(address(vertex), 2)};
        } else {
            Value value{};
            std::memcpy(static_cast<void*>(&value), address(vertex), value_size);
            return value;
        }
    }

private:
    /// Returns the address of a vertex's value, which may not be aligned.
    [[nodiscard]] const std::byte* address(std::size_t vertex) const { return first_ + vertex * stride_; }

    /// This friend is for the rest of the library, which finds it by argument-dependent lookup.
    friend const std::byte* detail_address(const VertexView& view, std::size_t vertex) {
        return view.address(vertex);
    }

    static constexpr std::size_t value_size = detail::packed_size<Value>;

    const std::byte* first_ = nullptr;
    std::size_t size_ = 0;
    std::size_t stride_ = 0;
};

template <detail::BorrowedArray Range>
VertexView(Range&&) -> VertexView<detail::ElementOf<Range>>;
template <detail::BorrowedArray Range, class Value, class Vertex>
requires(!std::is_array_v<Value>) VertexView(Range&&, Value Vertex::*)
->VertexView<Value>;
template <detail::BorrowedArray Range, class T, std::size_t Count, class Vertex>
VertexView(Range&&, T (Vertex::*)[Count]) -> VertexView<glm::vec<static_cast<glm::length_t>(Count), T>>;

}  // namespace raypick
