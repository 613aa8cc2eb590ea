#include <raypick/shapes/aabb.hpp>

#include "support/common.hpp"

namespace {

template <class T>
bool spans(const std::optional<rp::Interval<T>>& interval, double enter, double exit) {
    return interval && interval->enter == static_cast<T>(enter) && interval->exit == static_cast<T>(exit);
}

}  // namespace

TEMPLATE_TEST_CASE("Boxes are closed", "", float, double) {
    using T = TestType;
    const rp::Aabb<T> unit{{0, 0, 0}, {1, 1, 1}};
    for (const auto& [x, y] : {std::pair{0.0, 0.5}, {1, 0.5}, {0.5, 0}, {0.5, 1}, {1, 1}}) {
        CHECK(spans(rp::intersect(test::down_from<T>(x, y, 3), unit), 2, 3));
    }
    CHECK_FALSE(rp::intersect(test::down_from<T>(1.0001, 0.5, 3), unit));
    CHECK(spans(rp::intersect(test::down_from<T>(0, 0, 3), rp::Aabb<T>{{-1, -1, 0}, {1, 1, 0}}), 3, 3));
    CHECK(spans(rp::intersect(rp::Ray<T>{{-3, 3, 0.5}, {3, -3, 0}}, unit), 1, 1));
    CHECK_FALSE(rp::intersect(test::down_from<T>(0, 0, 3), rp::Aabb<T>{}));
}

TEMPLATE_TEST_CASE("The interval is clipped to the ray's, and both ends count", "", float, double) {
    using Ray = rp::Ray<TestType>;
    const rp::Aabb<TestType> unit{{0, 0, 0}, {1, 1, 1}};
    CHECK(spans(rp::intersect(Ray{{0.25, 0.5, 0.5}, {1, 0, 0}}, unit), 0, 0.75));
    CHECK(spans(rp::intersect(Ray{{0.25, 0.5, 0.5}, {2, 0, 0}, -9}, unit), -0.125, 0.375));
    CHECK(spans(rp::intersect(Ray{{-2, 0.5, 0.5}, {1, 0, 0}, 0, 2}, unit), 2, 2));
    CHECK_FALSE(rp::intersect(Ray{{-2, 0.5, 0.5}, {1, 0, 0}, 0, 1.5}, unit));
    CHECK_FALSE(rp::intersect(Ray{{2, 0.5, 0.5}, {1, 0, 0}}, unit));
    CHECK_FALSE(rp::intersect(Ray{{0.5, 0.5, 0.5}, {0, 0, 0}}, unit));
}
