// Tests whether a whole face, of many elements, is in a region or has its centre there.
#pragma once

#include <vector>

#include <raypick/detail/scene/face_center.hpp>
#include <raypick/detail/select/containment.hpp>

namespace raypick::detail {

template <Scalar T>
class FaceContainment {
public:
    /// The object's shape must have faces. `containment` is `enclosed` or `center`.
    FaceContainment(const RenderContext<T>& context, const RegionTest& region, Containment containment,
                    std::uint32_t index)
        : test_(context, region, containment),
          containment_(containment),
          object_(context.view_of(index)),
          faces_(*object_.shape().faces) {
        if (containment == Containment::enclosed) {
            sticking_out_.assign(faces_.leaf_features.size(), unknown);
            test_.each_enclosed_leaf(object_, [this](std::uint32_t leaf) { sticking_out_[leaf] = 0; });
        }
    }

    /// Returns whether a face that touches the region meets the rule.
    bool contains(std::uint32_t face) {
        if (containment_ == Containment::center) {
            const Anchor& anchor = faces_.centers[face];
            const LoosePoint* loose = loose_point_of<T>(faces_.face_centers, face);
            return anchor.element != no_index &&
                   test_.holds(object_.to_view.apply(
                                   loose != nullptr
                                       ? loose->local
                                       : simplex_in<T>(object_.shape(), faces_.leaf_lanes[anchor.element])
                                             .at(anchor.barycentric)),
                               object_.clip_slack);
        }
        for (const std::uint32_t element : faces_.elements_of(face)) {
            if (const std::uint32_t slot = faces_.leaf_lanes[element];
                slot != no_index && (sticking_out(slot / leaf_capacity) >> slot % leaf_capacity & 1U) != 0) {
                return false;
            }
        }
        return true;
    }

private:
    static constexpr unsigned unknown = ~0U;

    unsigned sticking_out(std::uint32_t leaf) {
        if (sticking_out_[leaf] == unknown) {
            sticking_out_[leaf] = test_.sticking_out(object_, Child::leaf(leaf));
        }
        return sticking_out_[leaf];
    }

    ContainmentTest<T> test_;
    Containment containment_;
    ObjectView object_;
    const ShapeFaces& faces_;
    /// For each leaf, one bit for each element that is not wholly in the region.
    Deferred<std::vector<unsigned>, T> sticking_out_;
};

}  // namespace raypick::detail
