// Picking by drawing IDs and reading them back. An ID image holds only the front surface, so what lies behind
// is found by peeling: draw again without what has been found.
#include <raypick/gpu/opengl.hpp>

#include "editor/picker.hpp"
#include "editor/renderer.hpp"
#include "editor/window.hpp"

namespace editor {
namespace {

class GpuPicker final : public Picker {
public:
    GpuPicker(const World& world, Renderer& renderer) : world_(world), renderer_(renderer) {}

    std::optional<Target> pick(const View& view, rp::WindowPoint cursor, rp::LayerMask layer) override {
        request(click_ring_, view, cursor, layer, {});
        return target_of(or_throw(click_ring_.wait()));
    }

    std::optional<rp::ObjectId> pick_next(const View& view, rp::WindowPoint cursor,
                                          rp::ObjectId previous) override {
        std::optional<rp::ObjectId> first;
        for (Selection peeled;;) {
            request(click_ring_, view, cursor, prop_layer, peeled);
            const auto front = target_of(or_throw(click_ring_.wait()));
            if (!front || peeled.contains(previous)) {
                return front ? front->object : first;
            }
            first = first.value_or(front->object);
            peeled.apply(rp::Combine::add, {front->object});
        }
    }

    Selection select(const View& view, const rp::Region& region, rp::Visibility visibility) override {
        const bool through = visibility == rp::Visibility::through;
        for (Selection found;;) {
            const auto ids = draw(view, rp::pixels_for(view.camera, region), prop_layer,
                                  through ? 0 : ground_layer, found);
            or_throw(click_ring_.request(view.camera, region, ids));
            const auto answer = or_throw(click_ring_.wait());
            found.apply(rp::Combine::add, rp::objects_of(answer.ids, world_.scene()));
            if (!through || answer.ids.empty()) {
                return found;
            }
        }
    }

    void start_hover(const View& view, rp::WindowPoint cursor, rp::LayerMask layer) override {
        request(hover_ring_, view, cursor, layer, {});
    }

    std::optional<Target> hovered() override {
        if (const auto answer = or_throw(hover_ring_.poll_newest()); answer.has_arrived()) {
            hovered_ = target_of(answer);
        }
        return hovered_;
    }

    [[nodiscard]] bool is_hover_pending() const override { return hover_ring_.in_flight() > 0; }

private:
    using Ring = rp::ReadbackRing<rp::GlReadback>;

    /// Blockers are drawn with the background's ID, so they hide things and are never picked.
    rp::GlAttachment draw(const View& view, const rp::PixelRect& rect, rp::LayerMask layer,
                          rp::LayerMask blockers, const Selection& peeled) {
        return {renderer_.draw_ids(view, rect, [&](const Body& body) -> std::optional<std::uint32_t> {
            if ((body.layer & (layer | blockers)) == 0 || peeled.contains(body.object)) {
                return std::nullopt;
            }
            return body.layer == layer ? rp::image_id(body.object) : 0;
        })};
    }

    void request(Ring& ring, const View& view, rp::WindowPoint cursor, rp::LayerMask layer,
                 const Selection& peeled) {
        const rp::IdPickOptions options{.radius = radius(view, layer), .priority = rp::IdPriority::thin};
        const auto ids =
            draw(view, rp::pixels_for(view.camera, cursor, options), layer, ground_layer, peeled);
        or_throw(ring.request(view.camera, cursor, ids, options));
    }

    [[nodiscard]] std::optional<Target> target_of(const Ring::Answer& answer) const {
        if (!answer.hit) {
            return std::nullopt;
        }
        return Target{rp::object_of(answer.hit->id, world_.scene()).value(), answer.hit->position.value()};
    }

    const World& world_;
    Renderer& renderer_;
    // Waiting on a ring drops its earlier requests, so hovering has its own.
    Ring click_ring_{or_throw(rp::GlReadback::create(glfwGetProcAddress))};
    Ring hover_ring_{or_throw(rp::GlReadback::create(glfwGetProcAddress))};
    std::optional<Target> hovered_;
};

}  // namespace

std::unique_ptr<Picker> make_gpu_picker(const World& world, Renderer& renderer) {
    return std::make_unique<GpuPicker>(world, renderer);
}

}  // namespace editor
