// Where a search sends its hits, and the order that they are reported in.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/core/hit.hpp>

namespace raypick::detail {

enum class Wanted { closest, any, all };

/// Takes hits, and tells the search how much further it has to look.
template <class HitType>
class HitSink {
public:
    using Real = decltype(HitType::t);

    Real reach;             ///< Hits beyond this `t` are of no use.
    bool finished = false;  ///< Nor is any other.

    virtual void add(const HitType& hit) = 0;

    HitSink(const HitSink&) = delete;
    HitSink& operator=(const HitSink&) = delete;

protected:
    explicit HitSink(Real t_max) : reach(t_max) {}
    ~HitSink() = default;
};

/// Near to far; exact ties go to the lowest index.
template <Scalar T>
bool comes_before(const Hit<T>& a, const Hit<T>& b) {
    return a.t != b.t ? a.t < b.t : a.primitive < b.primitive;
}

template <Scalar T>
bool is_on_edge(const Hit<T>& hit) {
    const Vec2<T>& uv = hit.barycentric;
    return uv.x == 0 || uv.y == 0 || uv.y == rounded(1 - uv.x);
}

/// Whether two hits are one crossing of a surface, seen from triangles that share an edge or a vertex.
template <Scalar T>
bool same_crossing(const Hit<T>& a, const Hit<T>& b) {
    return a.t == b.t && a.front_facing == b.front_facing && is_on_edge(a) && is_on_edge(b);
}

/// Sorts hits near to far and keeps one for each crossing.
template <class HitType>
void sort_and_merge(std::vector<HitType>& hits) {
    std::sort(hits.begin(), hits.end(),
              [](const HitType& a, const HitType& b) { return comes_before(a, b); });
    std::size_t kept = 0;
    const HitType* last_on_edge[2] = {};  // one for back faces and one for front faces
    for (const HitType& hit : hits) {
        const HitType*& last = last_on_edge[hit.front_facing ? 1 : 0];
        if (last && same_crossing(*last, hit)) {
            continue;
        }
        hits[kept] = hit;
        last = is_on_edge(hit) ? &hits[kept] : last;
        ++kept;
    }
    hits.resize(kept);
}

/// Keeps the hits that are wanted, of those that `allows(hit)`.
template <class HitType, class Allows>
class Collector final : public HitSink<HitType> {
public:
    std::optional<HitType> best;  ///< For `closest` and `any`.
    std::vector<HitType> hits;    ///< For `all`, in no order.

    Collector(Wanted wanted, typename HitSink<HitType>::Real t_max, Allows allows)
        : HitSink<HitType>(t_max), wanted_(wanted), allows_(allows) {}

    void add(const HitType& hit) override {
        if ((best && !comes_before(hit, *best)) || !allows_(hit)) {
            return;
        }
        if (wanted_ == Wanted::all) {
            hits.push_back(hit);
            return;
        }
        best = hit;
        this->reach = hit.t;
        this->finished = wanted_ == Wanted::any;
    }

private:
    Wanted wanted_;
    Allows allows_;
};

}  // namespace raypick::detail
