// An index buffer of any integer width.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include <raypick/mesh/vertex_view.hpp>

namespace raypick {

/// Borrows an array of integers, or of triples of them. They are read as unsigned, as a GPU reads them.
class IndexView {
public:
    IndexView() = default;

    template <detail::BorrowedArray Range, std::size_t Count = detail::indices_in<detail::ElementOf<Range>>>
    requires(Count > 0) IndexView(Range&& indices)
        : bytes_(reinterpret_cast<const std::byte*>(std::ranges::data(indices))),
          size_(std::ranges::size(indices) * Count),
          width_(sizeof(detail::ElementOf<Range>) / Count) {}

    /// Views raw bytes. The view holds every index that lies wholly inside them.
    IndexView(std::span<const std::byte> bytes, IndexFormat format)
        : bytes_(bytes.data()),
          width_(format == IndexFormat::uint8 ? 1 : (format == IndexFormat::uint16 ? 2 : 4)) {
        size_ = bytes.size() / width_;
    }

    /// Views a temporary container of bytes, until the end of the expression. Clang warns if the view is kept
    /// longer.
    template <detail::TemporaryBytes Bytes>
    IndexView(Bytes&& bytes RAYPICK_BORROWED, IndexFormat format)
        : IndexView(std::span<const std::byte>(bytes), format) {}

    [[nodiscard]] std::size_t size() const { return size_; }

    /// Returns one index. `position` must be less than `size()`.
    [[nodiscard]] std::uint64_t operator[](std::size_t position) const { return read<1>(position)[0]; }

private:
    /// Returns the `Count` indices that start at `position`.
    template <std::size_t Count>
    [[nodiscard]] RAYPICK_INLINE std::array<std::uint64_t, Count> read(std::size_t position) const {
        constexpr auto each = std::make_index_sequence<Count>();
        if (width_ == 4) {
            return read_as<std::uint32_t>(position, each);
        }
        if (width_ == 2) {
            return read_as<std::uint16_t>(position, each);
        }
        return width_ == 1 ? read_as<std::uint8_t>(position, each) : read_as<std::uint64_t>(position, each);
    }

    // These friends are for the rest of the library, which finds them by argument-dependent lookup.
    RAYPICK_INLINE friend std::array<std::uint64_t, 3> detail_triple(const IndexView& view,
                                                                     std::size_t position) {
        return view.read<3>(position);
    }
    friend const std::byte* detail_address(const IndexView& view, std::size_t position) {
        return view.bytes_ + position * view.width_;
    }
    /// Returns the index with every bit set, which restarts a strip.
    friend std::uint64_t detail_restart_index(const IndexView& view) {
        return ~std::uint64_t{0} >> (64 - 8 * view.width_);
    }

    template <class Index, std::size_t... Offset>
    [[nodiscard]] RAYPICK_INLINE std::array<std::uint64_t, sizeof...(Offset)> read_as(
        std::size_t position, std::index_sequence<Offset...>) const {
        const auto one = [this](std::size_t at) {
            Index index = 0;
            std::memcpy(&index, bytes_ + at * sizeof(Index), sizeof(Index));
            return index;
        };
        return {one(position + Offset)...};
    }

    const std::byte* bytes_ = nullptr;
    std::size_t size_ = 0;
    std::size_t width_ = 4;  ///< The size of one index in bytes.
};

}  // namespace raypick
