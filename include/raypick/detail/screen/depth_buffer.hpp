// The depth buffer of one tile, with a hierarchy of its farthest depths for occlusion culling: Greene, Kass
// and Miller, "Hierarchical Z-Buffer Visibility" (1993).
#pragma once

#include <array>
#include <bit>
#include <vector>

#include <raypick/detail/screen/block.hpp>
#include <raypick/detail/simd/simd.hpp>
#include <raypick/detail/tree/buffer.hpp>

namespace raypick::detail {

/// The z of a sample at which nothing is drawn. It is small enough that twice it is still a finite `float`.
inline constexpr float background_z = 1e37F;

/// Depths and tie bands are clamped to this magnitude, so that their sum stays in front of the background.
inline constexpr float max_fragment_z = background_z / 4;

/// Names the element that wins a sample, as in a visibility buffer. Zero is the background, and
/// `Tile::make_id` gives the other values their meaning.
using VisibilityId = std::uint32_t;

struct alignas(64) SampleBlock {
    /// These hold each winner's z, and the greatest z at which another fragment still ties with it.
    std::array<float, block_samples> z;
    std::array<float, block_samples> tie_limit;
    /// The winners' IDs are stored as the bits of normal floats, so that one SIMD blend serves all three
    /// arrays.
    std::array<float, block_samples> id_bits;

    RAYPICK_INLINE static float bits_of(VisibilityId id) { return std::bit_cast<float>(id + first_normal); }
    [[nodiscard]] RAYPICK_INLINE VisibilityId id(unsigned sample) const {
        return std::bit_cast<VisibilityId>(id_bits[sample]) - first_normal;
    }

    /// These return whether a fragment at `depth`, give or take `band`, is clearly behind a sample's winner,
    /// or clearly in front of it. If neither holds, the two are tied.
    [[nodiscard]] RAYPICK_INLINE bool hides(unsigned sample, float depth, float band) const {
        return depth - band > tie_limit[sample];
    }
    [[nodiscard]] RAYPICK_INLINE bool loses_to(unsigned sample, float depth, float band) const {
        return depth + band < z[sample] - (tie_limit[sample] - z[sample]);
    }

    RAYPICK_INLINE void set_winner(unsigned sample, VisibilityId winner, float depth, float band) {
        z[sample] = depth;
        tie_limit[sample] = depth + band;
        id_bits[sample] = bits_of(winner);
    }

private:
    static constexpr VisibilityId first_normal = std::bit_cast<VisibilityId>(tiny<float>);
};

class DepthBuffer {
public:
    /// Empties the buffer and makes it cover `pixels`. A block is cleared only when it is first drawn on.
    RAYPICK_LAZY
    void reset(const PixelBox& pixels) {
        pixels_ = pixels;
        origin_ = block_of(pixels.first);
        across_ = (pixels.last.x - origin_.x) / group_side + 1;
        const auto groups =
            static_cast<std::size_t>(across_ * ((pixels.last.y - origin_.y) / group_side + 1));
        if (blocks_.size() < groups * group_blocks) {
            blocks_ = Buffer<SampleBlock>(groups * group_blocks);
        }
        block_limits_.assign(groups * group_blocks, {});
        group_limits_.assign(groups, {});
    }

    [[nodiscard]] const PixelBox& pixels() const { return pixels_; }

    /// Returns a block's index, which is below `block_count`. The blocks of one group are consecutive.
    [[nodiscard]] RAYPICK_INLINE std::size_t index_of(const glm::ivec2& block) const {
        const glm::uvec2 at(block - origin_);
        constexpr unsigned blocks_across = group_side / block_side;
        return group_blocks *
                   std::size_t{at.y / group_side * static_cast<unsigned>(across_) + at.x / group_side} +
               (at.y / block_side % blocks_across * blocks_across + at.x / block_side % blocks_across);
    }
    [[nodiscard]] std::size_t block_count() const { return block_limits_.size(); }

    /// Returns a block's samples, or null if nothing has been drawn on it.
    [[nodiscard]] RAYPICK_INLINE const SampleBlock* find(const glm::ivec2& block) const {
        const std::size_t index = index_of(block);
        return block_limits_[index].state == State::blank ? nullptr : &blocks_[index];
    }

    /// Returns a block's samples, clearing them on first use. Call `mark_changed` after drawing on them.
    RAYPICK_INLINE SampleBlock& open(const glm::ivec2& block) {
        const std::size_t index = index_of(block);
        if (block_limits_[index].state == State::blank) {
            clear(block, index);
        }
        return blocks_[index];
    }

    RAYPICK_INLINE void mark_changed(const glm::ivec2& block) {
        const std::size_t index = index_of(block);
        block_limits_[index].state = State::changed;
        group_limits_[index / group_blocks].state = State::changed;
    }

    /// Returns the greatest `tie_limit` in a block.
    RAYPICK_INLINE float farthest_in(const glm::ivec2& block) {
        const std::size_t index = index_of(block);
        return block_limits_[index].state == State::changed ? summarise(index)
                                                            : block_limits_[index].farthest;
    }

    /// Returns whether a fragment at `z` would lose at every one of `pixels`, which must be in the buffer.
    RAYPICK_INLINE bool hides(const PixelBox& pixels, float z) {
        if (pixels.last.x - pixels.first.x < group_side && pixels.last.y - pixels.first.y < group_side) {
            return blocks_hide(pixels, z);
        }
        return groups_hide(pixels, z);
    }

    /// Returns whether a fragment at `z` would lose at one pixel.
    [[nodiscard]] RAYPICK_INLINE bool hides(const glm::ivec2& pixel, float z) const {
        const SampleBlock* samples = find(block_of(pixel));
        return samples != nullptr && samples->tie_limit[sample_index(pixel)] < z;
    }

private:
    /// The second level of the hierarchy has one depth for each group, which is a square of blocks this many
    /// pixels on a side. Larger groups reject large boxes in fewer steps, but their depths bound less
    /// tightly.
    static constexpr int group_side = 32;
    static constexpr std::size_t group_blocks = (group_side / block_side) * (group_side / block_side);

    enum class State : std::uint8_t { blank, changed, summarised };

    struct Limit {
        float farthest = background_z;
        State state = State::blank;
    };

    RAYPICK_LAZY
    RAYPICK_NOINLINE void clear(const glm::ivec2& block, std::size_t index) {
        SampleBlock& samples = blocks_[index];
        samples.z.fill(background_z);
        samples.tie_limit.fill(background_z);
        samples.id_bits.fill(SampleBlock::bits_of(0));
        // Samples outside the buffer are never drawn, and must not keep the block from hiding things.
        for (const unsigned sample : SetBits{~samples_in(block, pixels_)}) {
            samples.tie_limit[sample] = -background_z;
        }
        block_limits_[index].state = State::summarised;
    }

    RAYPICK_NOINLINE float summarise(std::size_t index) {
        const float* limits = blocks_[index].tie_limit.data();
        std::array<BaseLanes, 2> farthest{BaseLanes::load(limits), BaseLanes::load(limits + 4)};
        RAYPICK_UNROLL
        for (std::size_t i = block_side; i < block_samples; i += block_side) {
            farthest = {greater(farthest[0], BaseLanes::load(limits + i)),
                        greater(farthest[1], BaseLanes::load(limits + i + 4))};
        }
        block_limits_[index] = {values_of(greatest(greater(farthest[0], farthest[1])))[0], State::summarised};
        return block_limits_[index].farthest;
    }

    RAYPICK_INLINE bool blocks_hide(const PixelBox& pixels, float z) {
        return !any_block(pixels, [&](const glm::ivec2& block) {
            const std::size_t index = index_of(block);
            // A summary that is out of date is still an upper bound.
            if (block_limits_[index].farthest < z) {
                return false;
            }
            if (block_limits_[index].state == State::blank) {
                return true;
            }
            const int first = greater(pixels.first.y - block.y, 0);
            const int last = lesser(pixels.last.y - block.y, block_side - 1);
            if (last - first >= block_side / 2 && farthest_in(block) < z) {
                return false;
            }
            const float* limits = blocks_[index].tie_limit.data();
            BaseLanes left = BaseLanes::splat(-background_z);
            BaseLanes right = left;
            for (int row = first; row <= last; ++row) {
                left = greater(left, BaseLanes::load(limits + row * block_side));
                right = greater(right, BaseLanes::load(limits + row * block_side + 4));
            }
            const unsigned hidden = is_less(left, BaseLanes::splat(z)) | is_less(right, BaseLanes::splat(z))
                                                                             << 4U;
            return (columns_in(block, pixels) & ~hidden) != 0;
        });
    }

    RAYPICK_NOINLINE bool groups_hide(const PixelBox& pixels, float z) {
        const glm::ivec2 first = origin_ + (pixels.first - origin_) / group_side * group_side;
        for (int y = first.y; y <= pixels.last.y && !pixels.empty(); y += group_side) {
            for (int x = first.x; x <= pixels.last.x; x += group_side) {
                const PixelBox group = PixelBox{{x, y}, glm::ivec2(x, y) + group_side - 1}.within(pixels_);
                Limit& limit = group_limits_[index_of({x, y}) / group_blocks];
                if (limit.state == State::changed && limit.farthest >= z) {
                    limit = {-background_z, State::summarised};
                    any_block(group, [&](const glm::ivec2& block) {
                        limit.farthest = greater(limit.farthest, farthest_in(block));
                        return false;
                    });
                }
                if (limit.farthest >= z && !blocks_hide(pixels.within(group), z)) {
                    return false;
                }
            }
        }
        return true;
    }

    PixelBox pixels_;
    glm::ivec2 origin_{0};
    int across_ = 0;  ///< The number of groups in a row.
    Buffer<SampleBlock> blocks_;
    std::vector<Limit> block_limits_;
    std::vector<Limit> group_limits_;
};

}  // namespace raypick::detail
