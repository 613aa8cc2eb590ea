// Works out a shape's `ShapeFaces`, and keeps their midpoints and centres in step with refits.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <raypick/detail/mesh_tree/tree_updater.hpp>
#include <raypick/detail/scene/face_boundaries.hpp>
#include <raypick/detail/scene/face_center.hpp>
#include <raypick/scene/elements.hpp>

namespace raypick::detail {

/// `T` is the scene's scalar.
template <Scalar T>
class FaceTable final : public ShapeFaces {
public:
    /// `given` has the caller's number for the face of each element. The shape is borrowed.
    FaceTable(const AnyShape& shape, std::vector<std::uint32_t> given, AllocatorView from)
        : ShapeFaces(from), shape_(shape) {
        index_faces(std::move(given));
        find_all();
    }

    void follow(const ShapeChange& change) override {
        // A refit that has had to rebuild the tree has new nodes.
        if (!change.keeps_elements || nodes_ != nodes_now()) {
            find_all();
        } else if (!change.moved) {
            place(all_below(numbers.size()), all_below(chains.size()));
        } else {
            place_around(*change.moved);
        }
    }

private:
    using Indices = Deferred<std::vector<std::uint32_t>, T>;
    using Points = Deferred<std::vector<LoosePoint>, T>;

    static Indices all_below(std::size_t count) {
        Indices indices(count);
        for (std::uint32_t index = 0; index < count; ++index) {
            indices[index] = index;
        }
        return indices;
    }

    static Indices distinct(Indices indices) {
        make_distinct(indices);
        return indices;
    }

    static void keep(Array<std::uint32_t>& kept, const Indices& indices) {
        deferred<T>(kept).assign(indices.begin(), indices.end());
    }

    [[nodiscard]] const void* nodes_now() const {
        return shape_.with_tree<T>(
            [](const auto& tree) -> const void* { return tree.stored_nodes().data(); });
    }

    void index_faces(Indices given) {
        keep(numbers, distinct(given));
        const bool are_indices = numbers.empty() || numbers.back() == numbers.size() - 1;
        Indices starts(numbers.size() + 2);
        for (std::uint32_t& face : given) {
            if (!are_indices) {
                face = static_cast<std::uint32_t>(std::lower_bound(numbers.begin(), numbers.end(), face) -
                                                  numbers.begin());
            }
            ++starts[face + 2];
        }
        for (std::size_t face = 2; face < starts.size(); ++face) {
            starts[face] += starts[face - 1];
        }
        Indices sorted(given.size());
        for (std::uint32_t element = 0; element < given.size(); ++element) {
            sorted[starts[given[element] + 1]++] = element;
        }
        keep(by_face_, sorted);
        keep(face_starts_, starts);
        keep(face_index, given);
    }

    void find_all() {
        ShapeFaces& self = deferred<T>(*this);
        nodes_ = nodes_now();
        shape_.with_tree<T>([this](const auto& tree) { this->map_tree(tree); });
        self.centers.assign(numbers.size(), {});
        self.chains.clear();
        self.links.clear();
        face_centers = {Array<LoosePoint>(allocator)};
        circle_centers = {Array<LoosePoint>(allocator)};
        if (shape_.kind != ShapeKind::points) {
            features.assign(face_index.size(), 0);
            const Connectivity<T> joints(face_index.size(), corner_count(shape_.kind), shape_.precision,
                                         [this](std::uint32_t element) {
                                             return leaf_lanes[element] != no_index
                                                        ? simplex_in<T>(shape_, leaf_lanes[element])
                                                        : Simplex{{}, 0};
                                         });
            BoundaryTracer<T>(joints, shape_.kind, shape_.precision, *this).run();
            for (std::uint32_t element = 0; element < features.size(); ++element) {
                add_features(element, features[element]);
            }
        }
        Indices order = all_below(links.size());
        std::sort(order.begin(), order.end(), [this](std::uint32_t a, std::uint32_t b) {
            return links[a].half_edge < links[b].half_edge;
        });
        keep(by_half_edge_, order);
        place(all_below(numbers.size()), all_below(chains.size()));
    }

    template <Scalar Real>
    void map_tree(const TreeView<Real>& tree) {
        leaf_lanes.assign(face_index.size(), no_index);
        leaf_faces.assign(tree.leaf_count(), no_index);
        leaf_features.assign(tree.leaf_count(), 0);
        node_features.assign(tree.stored_nodes().size(), 0);
        leaf_parents_.assign(tree.leaf_count(), no_index);
        node_parents_.assign(tree.stored_nodes().size(), no_index);
        if (!tree.stored_nodes().empty()) {
            map_below(tree, 0);
        }
    }

    /// It walks down from the root, since edits leave unused nodes in the array.
    template <Scalar Real>
    void map_below(const TreeView<Real>& tree, std::uint32_t index) {
        const Node<Real>& node = tree.stored_nodes()[index];
        for (unsigned slot = 0; slot < node.count(); ++slot) {
            const Child child = node.children[slot];
            (child.is_leaf() ? leaf_parents_ : node_parents_)[child.index()] = index;
            if (child.is_leaf()) {
                map_leaf(child.index(), LeafPrimitives(tree.elements(child.index())).all());
            } else {
                map_below(tree, child.index());
            }
        }
    }

    void map_leaf(std::uint32_t leaf, std::span<const std::uint32_t> elements) {
        for (std::uint32_t lane = 0; lane < elements.size(); ++lane) {
            leaf_lanes[elements[lane]] = leaf * leaf_capacity + lane;
            const std::uint32_t face = face_index[elements[lane]];
            leaf_faces[leaf] = lane == 0 || leaf_faces[leaf] == face ? face : no_index;
        }
    }

    /// Sets bits for an element, and for all that is above it in the tree.
    void add_features(std::uint32_t element, FeatureBits bits) {
        if (bits == 0) {
            return;
        }
        features[element] |= bits;
        const std::uint32_t leaf = leaf_lanes[element] / leaf_capacity;
        leaf_features[leaf] |= bits;
        for (std::uint32_t node = leaf_parents_[leaf];
             node != no_index && (node_features[node] & bits) != bits; node = node_parents_[node]) {
            node_features[node] |= bits;
        }
    }
    void remove_features(std::uint32_t element, FeatureBits bits) {
        features[element] &= static_cast<FeatureBits>(~bits);
    }

    void place_around(std::span<const std::uint32_t> moved) {
        Indices moved_faces;
        Indices moved_chains;
        for (const std::uint32_t element : moved) {
            moved_faces.push_back(face_index[element]);
            for (HalfEdge side = 3 * element; side < 3 * element + 3; ++side) {
                if (const std::uint32_t link = link_of<T>(side); link != no_index) {
                    moved_chains.push_back(links[link].chain);
                }
            }
        }
        place(distinct(std::move(moved_faces)), distinct(std::move(moved_chains)));
    }

    /// Finds the centres and midpoints of some faces and chains, each in ascending order.
    void place(const Indices& some_faces, const Indices& some_chains) {
        Points loose;
        for (const std::uint32_t face : some_faces) {
            place_center(face, loose);
        }
        replace(face_centers, some_faces, std::exchange(loose, {}));
        for (const std::uint32_t chain : some_chains) {
            place_on_chain(chain, loose);
        }
        replace(circle_centers, some_chains, std::move(loose));
    }

    void place_center(std::uint32_t face, Points& loose) {
        const FaceCenter center = center_of_face<T>(shape_, leaf_lanes, elements_of(face));
        const Anchor before = std::exchange(centers[face], center.nearest);
        if (center.loose) {
            loose.push_back({face, *center.loose, 1, {center.nearest}});
        }
        if (shape_.kind == ShapeKind::mesh && before.element != no_index) {
            remove_features(before.element, center_bit);
        }
        if (shape_.kind == ShapeKind::mesh && center.nearest.element != no_index && !center.loose) {
            add_features(center.nearest.element, center_bit);
        }
    }

    void place_on_chain(std::uint32_t index, Points& loose) {
        Chain& chain = chains[index];
        const std::span<const Link> own(links.data() + chain.first_link, links.data() + chain.end_link);
        Deferred<std::vector<glm::dvec3>, T> points{
            end_of_link<T>(shape_, leaf_lanes, own[0], LinkEnd::start)};
        for (const Link& link : own) {
            if (!link.is_repeat) {
                points.push_back(end_of_link<T>(shape_, leaf_lanes, link, LinkEnd::finish));
            }
        }
        const Curve<T> curve(points, chain.is_closed, shape_.precision);
        const auto [middle_piece, fraction] = curve.midpoint();
        chain.midpoint = fraction;
        std::array<Anchor, 2> anchors;
        std::size_t pieces = 0;
        for (const Link& link : own) {
            pieces += link.is_repeat ? 0 : 1;
            const std::uint32_t element = element_of(link.half_edge);
            remove_features(element, bit_for(midpoint_bits, link.half_edge));
            if (pieces == middle_piece + 1) {
                add_features(element,
                             chain.is_closed ? FeatureBits{0} : bit_for(midpoint_bits, link.half_edge));
                anchors[link.is_repeat ? 1 : 0] = {element, start_of(link.half_edge)};
            }
        }
        if (const auto circle = curve.circle()) {
            loose.push_back({index, circle->center, circle->error_gain, anchors});
        }
    }

    /// Replaces the loose points of `owners` by `fresh`.
    void replace(LoosePoints& loose, const Indices& owners, Points fresh) const {
        if (fresh.empty() && std::none_of(owners.begin(), owners.end(), [&loose](std::uint32_t owner) {
                return loose_point_of<T>(loose, owner) != nullptr;
            })) {
            return;
        }
        for (const LoosePoint& point : loose.points) {
            if (!std::binary_search(owners.begin(), owners.end(), point.owner)) {
                fresh.push_back(point);
            }
        }
        std::sort(fresh.begin(), fresh.end(),
                  [](const LoosePoint& a, const LoosePoint& b) { return a.owner < b.owner; });
        // The boxes of a tree have a margin that covers this rounding to `float`.
        Deferred<std::vector<glm::vec3>, T> positions;
        for (const LoosePoint& point : fresh) {
            positions.emplace_back(saturated<float>(point.local.x), saturated<float>(point.local.y),
                                   saturated<float>(point.local.z));
        }
        loose = {{fresh.begin(), fresh.end(), allocator},
                 *CloudEdits<Deferred<float, T>>::build(positions, nullptr, allocator)};
    }

    const AnyShape& shape_;
    const void* nodes_ = nullptr;  ///< Where the tree's nodes were when `leaf_lanes` was made.
    Deferred<Array<std::uint32_t>, T> leaf_parents_{allocator};
    Deferred<Array<std::uint32_t>, T> node_parents_{allocator};
};

}  // namespace raypick::detail
