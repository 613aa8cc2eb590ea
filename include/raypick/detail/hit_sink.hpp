// The collectors that a search sends its hits to, and the order that hits are reported in.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include <raypick/detail/math/rays.hpp>

namespace raypick::detail {

enum class HitQuery { closest, any, all };

/// A collector of hits, which also tells the search how much further it has to look.
template <class HitType>
class HitSink {
public:
    using Real = decltype(HitType::t);

    HitQuery query;
    Real t_max;              ///< Hits beyond this `t` are of no use.
    bool finished = false;   ///< Whether the search may stop.
    bool may_reject = true;  ///< Whether `add` may reject a hit that is within `t_max`.

    virtual void add(const HitType& hit) = 0;

    /// Returns whether a search may offer only its own closest or first hit, in place of every hit.
    [[nodiscard]] bool takes_one() const { return query != HitQuery::all && !may_reject; }

    HitSink(const HitSink&) = delete;
    HitSink& operator=(const HitSink&) = delete;

protected:
    HitSink(HitQuery what, Real limit) : query(what), t_max(limit) {}
    ~HitSink() = default;
};

/// Returns the index of a hit's object in its scene, or zero for a hit that has no object.
template <class HitType>
std::uint32_t object_index(const HitType& hit) {
    if constexpr (requires { hit.object; }) {
        return hit.object.index;
    } else {
        return 0;
    }
}

/// Orders hits from near to far. An exact tie goes to the lowest object index, then the lowest primitive.
template <class HitType>
bool comes_before(const HitType& a, const HitType& b) {
    if (a.t != b.t) {
        return a.t < b.t;
    }
    return object_index(a) != object_index(b) ? object_index(a) < object_index(b) : a.primitive < b.primitive;
}

template <Scalar T>
bool is_on_edge(const Hit<T>& hit) {
    const Vec2<T>& uv = hit.barycentric;
    return uv.x == 0 || uv.y == 0 || uv.y == rounded(1 - uv.x);
}

/// Returns whether two hits are one crossing of a surface, found on triangles that share an edge or a vertex.
template <class HitType>
bool same_crossing(const HitType& a, const HitType& b) {
    return a.t == b.t && object_index(a) == object_index(b) && a.front_facing == b.front_facing &&
           is_on_edge(a) && is_on_edge(b);
}

/// Sorts hits near to far and keeps one for each crossing.
template <class HitType>
void sort_and_merge(std::vector<HitType>& hits) {
    // The sort is stable, since far along a ray the entry to a field and the exit can round to one `t`.
    std::stable_sort(hits.begin(), hits.end(),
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

/// Keeps the closest hit, or the first, of those that a predicate accepts.
template <class HitType>
class BestHit final : public HitSink<HitType> {
public:
    std::optional<HitType> best;

    /// `accept` may be empty, and must outlive the sink.
    BestHit(HitQuery what, typename HitSink<HitType>::Real limit,
            const std::function<bool(const HitType&)>& accept)
        : HitSink<HitType>(what, limit), accept_(accept) {
        this->may_reject = static_cast<bool>(accept);
    }

    void add(const HitType& hit) override {
        if ((!best || comes_before(hit, *best)) && (!accept_ || accept_(hit))) {
            best = hit;
            this->t_max = hit.t;
            this->finished = this->query == HitQuery::any;
        }
    }

private:
    const std::function<bool(const HitType&)>& accept_;
};

/// Keeps every hit that a predicate accepts, in no order.
template <class HitType>
class AllHits final : public HitSink<HitType> {
public:
    std::vector<HitType> hits;

    /// `accept` may be empty, and must outlive the sink.
    AllHits(typename HitSink<HitType>::Real limit, const std::function<bool(const HitType&)>& accept)
        : HitSink<HitType>(HitQuery::all, limit), accept_(accept) {}

    void add(const HitType& hit) override {
        if (!accept_ || accept_(hit)) {
            hits.push_back(hit);
        }
    }

private:
    const std::function<bool(const HitType&)>& accept_;
};

/// Forwards one object's hits, in its local space, to the function `pass_on`. That returns true if the hit
/// has become the limit of the scene's sink, and the local search is then shortened to match.
template <Scalar Real, class WorldHit, class PassOn>
class ForwardingSink final : public HitSink<Hit<Real>> {
public:
    ForwardingSink(Real limit, const HitSink<WorldHit>& sink, PassOn pass_on)
        : HitSink<Hit<Real>>(HitQuery::all, limit), sink_(sink), pass_on_(pass_on) {}

    void add(const Hit<Real>& local) override {
        this->t_max = pass_on_(local) ? local.t : this->t_max;
        this->finished = sink_.finished;
    }

private:
    const HitSink<WorldHit>& sink_;
    PassOn pass_on_;
};

}  // namespace raypick::detail
