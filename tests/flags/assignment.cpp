// Clang makes a struct's copy assignment `noexcept` if each member's operator is, even where that operator
// takes its argument by value and so has to copy it first. Running out of memory would then end the program.
#include <type_traits>

#include <raypick/raypick.hpp>

namespace assignment {

template <class Member>
struct Holder {
    Member member;
};

template <class... Members>
constexpr bool only_copies_may_throw = ((!std::is_nothrow_copy_assignable_v<Holder<Members>> &&
                                         std::is_nothrow_move_assignable_v<Holder<Members>>)&&...);

static_assert(
    only_copies_may_throw<raypick::Selection<int>, raypick::Heightfield, raypick::SampledGrid<float>,
                          raypick::Bvh<float>, raypick::Polyline<float>, raypick::PointCloud<float>>);

}  // namespace assignment
