// Uses a shape's faces to rule out parts that a region query need not test.
#pragma once

#include <optional>

#include <raypick/detail/select/index_set.hpp>
#include <raypick/detail/select/part.hpp>

namespace raypick::detail {

/// How many of a face's selected elements a query has to find.
enum class PerFace { all, at_least_one };

/// An edge inside a face is never wanted. Nor is an element whose face has been seen, if one is enough.
template <Scalar T>
class FaceSieve {
public:
    /// With `PerFace::at_least_one`, the query must be for the elements of one object.
    FaceSieve(PartKind kind, PerFace per_face) : kind_(kind), per_face_(per_face) {}

    [[nodiscard]] bool counts_faces() const { return per_face_ == PerFace::at_least_one; }

    /// Notes that some elements of a leaf are seen.
    void add(const AnyShape& shape, std::uint32_t leaf, unsigned elements) {
        IndexSet& seen = seen_ ? *seen_ : seen_.emplace(shape.faces->numbers.size());
        if (const std::uint32_t face = shape.faces->leaf_faces[leaf]; face != no_index) {
            seen.insert(face);
            return;
        }
        each_element(shape, leaf, [&](unsigned element, std::uint32_t primitive) {
            if ((elements >> element & 1U) != 0) {
                seen.insert(shape.faces->face_index[primitive]);
            }
        });
    }

    /// Returns the parts of a leaf that are still worth testing.
    [[nodiscard]] RAYPICK_INLINE PartMask wanted(const AnyShape& shape, std::uint32_t leaf) const {
        if (seen_) {
            return unseen_elements(shape, leaf);
        }
        return kind_ == PartKind::edges && shape.faces != nullptr ? boundaries(shape, leaf) : ~PartMask{0};
    }

private:
    template <class Visit>
    static void each_element(const AnyShape& shape, std::uint32_t leaf, Visit visit) {
        shape.with_tree<T>([&](const auto& tree) {
            const LeafElements elements = tree.elements(leaf);
            for (const unsigned element : SetBits{elements.used}) {
                visit(element, elements.primitives[element]);
            }
        });
    }

    [[nodiscard]] PartMask unseen_elements(const AnyShape& shape, std::uint32_t leaf) const {
        if (const std::uint32_t face = shape.faces->leaf_faces[leaf]; face != no_index) {
            return seen_->contains(face) ? 0 : all_elements;
        }
        PartMask parts = 0;
        each_element(shape, leaf, [&](unsigned element, std::uint32_t primitive) {
            parts |= PartMask{!seen_->contains(shape.faces->face_index[primitive])} << element;
        });
        return parts;
    }

    static PartMask boundaries(const AnyShape& shape, std::uint32_t leaf) {
        PartMask parts = 0;
        if ((shape.faces->leaf_features[leaf] & edge_bits) != 0) {
            each_element(shape, leaf, [&](unsigned element, std::uint32_t primitive) {
                const PartMask own = shape.faces->features[primitive];
                parts |=
                    ((own & 1U) | (own & 2U) << (leaf_capacity - 1) | (own & 4U) << (2 * leaf_capacity - 2))
                    << element;
            });
        }
        return parts;
    }

    PartKind kind_;
    PerFace per_face_;
    std::optional<IndexSet> seen_;
};

}  // namespace raypick::detail
