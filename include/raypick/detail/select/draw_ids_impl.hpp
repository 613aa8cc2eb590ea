// The definition of `draw_ids`.
#pragma once

#include <vector>

#include <raypick/detail/select/drawn_rect.hpp>
#include <raypick/detail/select/id_renderer.hpp>
#include <raypick/select/draw_ids.hpp>

namespace raypick::detail {

template <Scalar T>
Result<IdImage> ScreenQueries<T>::draw_ids(const Lens& lens, const SceneStore<T>& scene,
                                           const DrawIdsOptions<T>& options) {
    const ScreenMap& map = lens.map();
    const PixelRect rect = options.rect.value_or(pixels_in(map, {map.drawn_lo(), map.drawn_hi()}));
    const auto count = count_pixels(rect);
    if (!count) {
        return count.error();
    }
    IdImage image{rect, std::vector<IdTexel>(*count)};
    if (*count > 0) {
        IdRenderer<T>(lens, scene, options.filter, image).draw(options.executor);
    }
    return image;
}

}  // namespace raypick::detail
