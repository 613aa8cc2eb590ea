// Picking on the CPU, against the props' triangles and the terrain's field.
#include <utility>

#include "editor/picker.hpp"

namespace editor {
namespace {

class CpuPicker final : public Picker {
public:
    explicit CpuPicker(const World& world) : world_(world), scene_(world.scene()), drawn_(scene_) {}

    std::optional<Target> pick(const View& view, rp::WindowPoint cursor, rp::LayerMask layer) override {
        const auto picked =
            rp::pick(view.camera, cursor, scene_, {radius(view, layer), world_.filter(layer)});
        return picked ? std::optional(Target{picked->object, picked->position}) : std::nullopt;
    }

    std::optional<rp::ObjectId> pick_next(const View& view, rp::WindowPoint cursor,
                                          rp::ObjectId previous) override {
        const auto next = rp::pick_next(view.camera, cursor, scene_, previous,
                                        {radius(view, prop_layer), world_.filter(prop_layer)});
        return next ? std::optional(next->object) : std::nullopt;
    }

    Selection select(const View& view, const rp::Region& region, rp::Visibility visibility) override {
        if (visibility == rp::Visibility::visible_only) {
            // A view keeps the filter that it was made with, and the section may have moved since.
            if (std::exchange(drawn_revision_, world_.revision()) != world_.revision()) {
                drawn_ = rp::SceneView<float>(scene_, {.filter = world_.filter(prop_layer)});
            }
            return or_throw(rp::select_objects(view.camera, region, drawn_));
        }
        return or_throw(rp::select_objects(view.camera, region, scene_,
                                           {.visibility = visibility, .filter = world_.filter(prop_layer)}));
    }

    void start_hover(const View& view, rp::WindowPoint cursor, rp::LayerMask layer) override {
        hovered_ = pick(view, cursor, layer);
    }
    std::optional<Target> hovered() override { return hovered_; }
    [[nodiscard]] bool is_hover_pending() const override { return false; }

private:
    const World& world_;
    const rp::Scene<float>& scene_;
    /// A growing marquee asks at every frame. This keeps what it has drawn until the camera or the scene
    /// changes.
    rp::SceneView<float> drawn_;
    int drawn_revision_ = -1;
    std::optional<Target> hovered_;
};

}  // namespace

std::unique_ptr<Picker> make_cpu_picker(const World& world) {
    return std::make_unique<CpuPicker>(world);
}

}  // namespace editor
