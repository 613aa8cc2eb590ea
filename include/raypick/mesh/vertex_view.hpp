// One attribute of each vertex, wherever the engine's buffer keeps it.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>

#include <raypick/core/math.hpp>
#include <raypick/detail/mesh_tree/buffer_traits.hpp>
#include <raypick/detail/mesh_tree/components.hpp>
#include <raypick/mesh/formats.hpp>

namespace raypick {

/// How an attribute lies in a buffer, as for `glVertexAttribPointer`. The offset and the stride are in bytes,
/// and need not be aligned.
struct VertexLayout {
    std::size_t offset = 0;
    std::size_t stride = 0;  ///< Zero means tightly packed.
    /// Only a view of numbers or of GLM vectors can have a format other than `native`.
    ComponentFormat format = ComponentFormat::native;
};

/// Borrows one `Value` for each vertex. The buffer must outlive the view.
template <class Value>
requires std::is_trivially_copyable_v<Value>
class VertexView {
public:
    VertexView() = default;

    /// Views an array of values. For a GLM vector they may be any struct that starts with its `x`, `y` and
    /// `z`.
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
        : format_(layout.format == ComponentFormat::float32 && detail::is_vector_of<Value, float>
                      ? ComponentFormat::native
                      : layout.format) {
        const std::size_t size = format_ == ComponentFormat::native
                                     ? detail::packed_size<Value>
                                     : detail::component_count<Value> * detail::size_of(format_);
        assert(size > 0 && "only numbers and GLM vectors can have a format");
        stride_ = layout.stride == 0 ? size : layout.stride;
        if (size > 0 && layout.offset <= bytes.size() && bytes.size() - layout.offset >= size) {
            first_ = bytes.data() + layout.offset;
            size_ = (bytes.size() - layout.offset - size) / stride_ + 1;
        }
    }

    /// Views a temporary container of bytes, until the end of the expression. Clang warns if the view is kept
    /// longer.
    template <detail::TemporaryBytes Bytes>
    VertexView(Bytes&& bytes RAYPICK_BORROWED, VertexLayout layout)
        : VertexView(std::span<const std::byte>(bytes), layout) {}

    /// Takes a view of an engine's own vectors, such as `VertexView{vertices, &Vertex::position}` makes.
    template <class Stored>
    requires detail::is_stored_as<Stored, Value> VertexView(const VertexView<Stored>& view)
        : first_(view.first_), size_(view.size_), stride_(view.stride_), format_(view.format_) {}

    /// Takes a view of vectors of narrower or signed integers, such as the joints of a skin.
    template <class Stored>
    requires(detail::integer_format<Stored, Value> != ComponentFormat::native)
        VertexView(const VertexView<Stored>& view)
        : first_(view.first_),
          size_(view.size_),
          stride_(view.stride_),
          format_(view.format_ != ComponentFormat::native ? view.format_
                                                          : detail::integer_format<Stored, Value>) {}

    [[nodiscard]] std::size_t size() const { return size_; }

    /// Returns one vertex's value. `vertex` must be less than `size()`.
    [[nodiscard]] RAYPICK_INLINE Value operator[](std::size_t vertex) const {
        if constexpr (detail::component_count<Value> != 0) {
            if (format_ != ComponentFormat::native) [[unlikely]] {
                return detail::read_components<Value>(address(vertex), format_);
            }
        }
        if constexpr (std::is_same_v<Value, Vec3<float>> || std::is_same_v<Value, Vec3<double>>) {
            // Coordinates that are read one by one go straight to registers. Copying the whole vector would
            // stall on a trip through the stack.
            using T = typename Value::value_type;
            return {detail::coordinate<T>(address(vertex), 0), detail::coordinate<T>(address(vertex), 1),
                    detail::coordinate<T>(address(vertex), 2)};
        } else {
            Value value{};
            std::memcpy(static_cast<void*>(&value), address(vertex), detail::packed_size<Value>);
            return value;
        }
    }

private:
    template <class Other>
    requires std::is_trivially_copyable_v<Other>
    friend class VertexView;

    /// Returns the address of a vertex's value, which may not be aligned.
    [[nodiscard]] const std::byte* address(std::size_t vertex) const { return first_ + vertex * stride_; }

    // These friends are for the rest of the library, which finds them by argument-dependent lookup.
    friend const std::byte* detail_address(const VertexView& view, std::size_t vertex) {
        return view.address(vertex);
    }
    friend bool detail_is_native(const VertexView& view) { return view.format_ == ComponentFormat::native; }

    const std::byte* first_ = nullptr;
    std::size_t size_ = 0;
    std::size_t stride_ = 0;
    ComponentFormat format_ = ComponentFormat::native;
};

template <detail::BorrowedArray Range>
VertexView(Range&&) -> VertexView<detail::ElementOf<Range>>;
template <detail::BorrowedArray Range, class Value, class Vertex>
requires(!std::is_array_v<Value>) VertexView(Range&&, Value Vertex::*)
->VertexView<Value>;
template <detail::BorrowedArray Range, class T, std::size_t Count, class Vertex>
VertexView(Range&&, T (Vertex::*)[Count]) -> VertexView<glm::vec<static_cast<glm::length_t>(Count), T>>;

}  // namespace raypick
