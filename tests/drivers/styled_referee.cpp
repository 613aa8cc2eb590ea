#include <algorithm>

#include "drivers/styled_referee.hpp"

namespace styled {
namespace {

/// The spacing of the depth buffer's values between a half and one.
constexpr double depth_step = 0x1p-24;
/// A stored depth has been through a transform, a division, clipping and interpolation, all in `float`.
constexpr double depth_precision = 8 * depth_step;

constexpr std::size_t first_section_limit = 5;

constexpr std::array<std::array<double, 2>, 5> probes{{{0, 0}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};

glm::dvec3 sample_at(glm::ivec2 pixel) {
    return {pixel.x + 0.5, pixel.y + 0.5, 1};
}

}  // namespace

Referee::Referee(const Stage& stage, const View& view, const Drawing& drawing, int subpixel_bits)
    : stage_(stage),
      view_(view),
      drawing_(drawing),
      step_(std::ldexp(1.0, -subpixel_bits)),
      first_patch_(stage.objects.size()) {
    for (int axis = 0; axis < 2; ++axis) {
        to_pixels_[axis][axis] = view.viewport[2 + axis] / 2.0;
        to_pixels_[3][axis] = view.viewport[axis] + view.viewport[2 + axis] / 2.0;
    }
    for (const Call& call : drawing.calls) {
        if (!call.cap_of) {
            first_patch_[call.id - 1] = patches_.size();
        }
        const bool has_points = stage.objects[call.id - 1].topology == Topology::points;
        for (std::uint32_t i = 0; i < call.vertices.size() / (has_points ? 1 : 3); ++i) {
            has_points ? add_point(call, i) : add_triangle(call, i);
        }
    }
}

void Referee::add_point(const Call& call, std::uint32_t index) {
    const Vertex& vertex = call.vertices[index];
    const glm::dvec4 place = to_pixels_ * glm::dvec4(vertex.clip);
    const double size = vertex.point_size;
    const glm::dvec3 one(0, 0, 1);
    const glm::dvec3 u(1 / size, 0, 0.5 - place.x / place.w / size);
    const glm::dvec3 v(0, -1 / size, 0.5 + place.y / place.w / size);
    // A point is kept or clipped as a whole, by its centre.
    const double kept = std::min<double>(
        {place.w - std::abs(place.z), double{vertex.clip_distances[0]}, double{vertex.clip_distances[1]}});
    patches_.push_back({.label = {call.id, index},
                        .call = &call,
                        .limits = {u, one - u, v, one - v, kept * one},
                        .ndc_z = one * place.z / place.w,
                        .inverse_w = one / place.w,
                        .uv_over_w = {u / place.w, v / place.w}});
}

void Referee::add_triangle(const Call& call, std::uint32_t index) {
    const Vertex* corners = &call.vertices[3 * std::size_t{index}];
    glm::dmat3 places;
    for (int i = 0; i < 3; ++i) {
        const glm::dvec4 place = to_pixels_ * glm::dvec4(corners[i].clip);
        places[i] = {place.x, place.y, place.w};
    }
    // Each column gives one corner's weight divided by w. That holds for corners behind the eye too.
    const glm::dmat3 weights = glm::transpose(glm::inverse(places));
    const auto over_w = [&](auto value_of) {
        return weights * glm::dvec3(value_of(corners[0]), value_of(corners[1]), value_of(corners[2]));
    };
    const bool has_lines = stage_.objects[call.id - 1].topology == Topology::lines;
    Patch patch{
        .label = {call.id, has_lines ? index / 2 : index, call.cap_of ? 1U : 0U},
        .call = &call,
        .ndc_z = over_w([](const Vertex& v) { return v.clip.z; }),
        .inverse_w = over_w([](const Vertex&) { return 1; }),
        .uv_over_w = {over_w([](const Vertex& v) { return v.uv.x; }),
                      over_w([](const Vertex& v) { return v.uv.y; })},
        .winding = glm::determinant(places) > 0 ? rp::Winding::counter_clockwise : rp::Winding::clockwise};
    const glm::dvec3 one(0, 0, 1);
    patch.limits = {weights[0], weights[1], weights[2], one + patch.ndc_z, one - patch.ndc_z};
    for (std::size_t i = 0; i < stage_.sections.size(); ++i) {
        patch.limits.push_back(over_w([i](const Vertex& v) { return v.clip_distances.at(i); }));
    }
    patches_.push_back(std::move(patch));
}

double Referee::stored_depth(double ndc_z, double w) const {
    if (const auto& log = stage_.log_depth; log && view_.is_perspective()) {
        return std::log1p(log->scale * (w - log->offset)) /
               std::log1p(log->scale * (log->far_distance - log->offset));
    }
    return (ndc_z + 1) / 2;
}

double Referee::depth_of(const glm::dvec3& world) const {
    const glm::dvec4 clip = glm::dmat4(view_.projection) * (glm::dmat4(view_.view) * glm::dvec4(world, 1));
    return stored_depth(clip.z / clip.w, clip.w);
}

const Texel& Referee::drawn_at(glm::ivec2 pixel) const {
    return drawing_.texels.at(static_cast<std::size_t>(pixel.y * view_.framebuffer.x + pixel.x));
}

bool Referee::is_stencilled(const Call& cap, const glm::dvec3& sample) const {
    const auto holds = [&sample](const glm::dvec3& limit) { return glm::dot(limit, sample) >= 0; };
    int count = 0;
    for (std::size_t i = first_patch_[cap.id - 1]; !patches_[i].call->cap_of; ++i) {
        const Patch& face = patches_[i];
        if (std::all_of(face.limits.begin(), face.limits.begin() + 3, holds) &&
            holds(face.limits.at(first_section_limit + cap.cap_of.value_or(0)))) {
            count += face.winding == rp::Winding::clockwise ? 1 : -1;
        }
    }
    return count != 0;
}

/// Whether a fragment passes the stencil test, and is not discarded.
bool Referee::survives(const Patch& patch, const glm::dvec3& sample) const {
    if (patch.call->cap_of) {
        return is_stencilled(*patch.call, sample);
    }
    const Object& object = object_of(patch.label);
    const glm::dvec2 uv =
        glm::dvec2(glm::dot(patch.uv_over_w[0], sample), glm::dot(patch.uv_over_w[1], sample)) /
        glm::dot(patch.inverse_w, sample);
    const bool is_disc =
        object.topology == Topology::points && object.style.point_shape == rp::PointShape::round;
    return (!is_disc || glm::distance(uv, glm::dvec2(0.5)) <= 0.5) && (!object.style.mask || is_opaque(uv));
}

Referee::Cover Referee::cover_of(const Patch& patch, const glm::dvec3& sample) const {
    int close_limits = 0;
    for (const glm::dvec3& limit : patch.limits) {
        const double value = glm::dot(limit, sample);
        const double reach = step_ * (std::abs(limit.x) + std::abs(limit.y));
        // It is written so that a triangle with no area, whose limits are not numbers, covers nothing.
        if (!(value >= -reach)) {
            return Cover::no;
        }
        close_limits += value < reach ? 1 : 0;
    }
    const rp::Cull side = patch.winding == patch.call->front ? rp::Cull::front : rp::Cull::back;
    // Snapping can turn a sliver over, so a face that should be culled may show between two close edges.
    if (patch.call->cull == side && close_limits < 2) {
        return Cover::no;
    }
    const auto surviving = std::count_if(probes.begin(), probes.end(), [&](const auto& probe) {
        return survives(patch, sample + step_ * glm::dvec3(probe[0], probe[1], 0));
    });
    if (surviving == 0) {
        return Cover::no;
    }
    return close_limits == 0 && surviving == std::ssize(probes) ? Cover::yes : Cover::maybe;
}

Referee::Fragment Referee::fragment_of(const Patch& patch, const glm::dvec3& sample, Cover cover) const {
    const auto depth_at = [&](double dx, double dy) {
        const glm::dvec3 moved = sample + glm::dvec3(dx, dy, 0);
        return stored_depth(glm::dot(patch.ndc_z, moved), 1 / glm::dot(patch.inverse_w, moved));
    };
    const double depth = depth_at(0, 0);
    const glm::dvec2 change(std::abs(depth_at(step_, 0) - depth), std::abs(depth_at(0, step_) - depth));
    double slack = depth_precision + change.x + change.y;
    const rp::DrawStyle& style = object_of(patch.label).style;
    if (stage_.layering == Layering::polygon_offset && style.depth_test == rp::DepthTest::nearer) {
        slack += std::abs(style.order) *
                 (double{offset_factor} * glm::length(change) / step_ + double{offset_units} * depth_step);
    }
    return {patch.label, cover, depth, slack};
}

bool Referee::surely_hides(const Fragment& front, const Fragment& back) const {
    if (front.cover != Cover::yes) {
        return false;
    }
    const rp::DrawStyle& a = object_of(front.label).style;
    const rp::DrawStyle& b = object_of(back.label).style;
    if (a.depth_test != b.depth_test) {
        return a.depth_test == rp::DepthTest::always;
    }
    if (a.depth_test == rp::DepthTest::always && a.order != b.order) {
        return a.order > b.order;
    }
    // A tie between different orders has a right answer, so it excuses nothing.
    return a.order > b.order ? front.depth <= back.depth + depth_precision
                             : front.depth + front.slack < back.depth - back.slack;
}

std::vector<Referee::Fragment> Referee::contenders(glm::ivec2 pixel) const {
    const glm::ivec2 inside = pixel - glm::ivec2(view_.viewport);
    if (inside.x < 0 || inside.y < 0 || inside.x >= view_.viewport[2] || inside.y >= view_.viewport[3]) {
        return {Fragment{}};
    }
    const glm::dvec3 sample = sample_at(pixel);
    std::vector<Fragment> all;
    for (const Patch& patch : patches_) {
        if (const Cover cover = cover_of(patch, sample); cover != Cover::no) {
            all.push_back(fragment_of(patch, sample, cover));
        }
    }
    std::vector<Fragment> left;
    std::copy_if(all.begin(), all.end(), std::back_inserter(left), [&](const Fragment& back) {
        return std::none_of(all.begin(), all.end(),
                            [&](const Fragment& front) { return surely_hides(front, back); });
    });
    if (std::none_of(all.begin(), all.end(), [](const Fragment& f) { return f.cover == Cover::yes; })) {
        left.emplace_back();
    }
    return left;
}

bool Referee::is_contested(glm::ivec2 pixel) const {
    const std::vector<Fragment> possible = contenders(pixel);
    return std::any_of(possible.begin(), possible.end(),
                       [&](const Fragment& f) { return f.label != drawn_at(pixel).label; });
}

Verdict Referee::judge(glm::ivec2 pixel, const Label& label, double depth) const {
    const Texel& drawn = drawn_at(pixel);
    if (label == drawn.label && (label.id == 0 || std::abs(depth - double{drawn.depth}) <= depth_precision)) {
        return Verdict::same;
    }
    const auto fits = [](const Label& claimed, double claimed_depth) {
        return [=](const Fragment& f) {
            return f.label == claimed && (claimed.id == 0 || std::abs(claimed_depth - f.depth) <= f.slack);
        };
    };
    // Most depths that differ are on a slope. Trying that one primitive spares a search of them all.
    if (label == drawn.label && label.is_cap == 0) {
        const std::size_t patches_each = object_of(label).topology == Topology::lines ? 2 : 1;
        const Fragment own =
            fragment_of(patches_.at(first_patch_[label.id - 1] + patches_each * label.primitive),
                        sample_at(pixel), Cover::yes);
        return fits(label, depth)(own) && fits(label, drawn.depth)(own) ? Verdict::same
                                                                        : Verdict::unexplained;
    }
    const std::vector<Fragment> possible = contenders(pixel);
    const auto theirs = std::find_if(possible.begin(), possible.end(), fits(drawn.label, drawn.depth));
    const auto ours = std::find_if(possible.begin(), possible.end(), fits(label, depth));
    if (theirs == possible.end() || ours == possible.end()) {
        return Verdict::unexplained;
    }
    if (label == drawn.label) {
        return Verdict::same;
    }
    return theirs->cover == Cover::yes && ours->cover == Cover::yes ? Verdict::in_a_tie : Verdict::on_an_edge;
}

}  // namespace styled
