// Answers the page's questions with raypick. Each question and each answer is a JSON object.
#include <sstream>

#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>

#include <raypick/print.hpp>
#include <raypick/select/pick.hpp>
#include <raypick/select/select_elements.hpp>
#include <raypick/view/diagnose.hpp>

#include "exhibit.hpp"
#include "setup.hpp"

using Json = nlohmann::json;

template <glm::length_t Length>
struct nlohmann::adl_serializer<glm::vec<Length, float>> {
    static void to_json(Json& json, const glm::vec<Length, float>& vector) {
        json = std::vector(&vector.x, &vector.x + Length);
    }
    static void from_json(const Json& json, glm::vec<Length, float>& vector) {
        std::copy_n(json.get<std::array<float, Length>>().begin(), Length, &vector.x);
    }
};

namespace web {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, api, projection, depth, mistakes, window, framebuffer, margin,
                                   orbit)

namespace {

Json numbers_of(const glm::mat4& matrix) {
    return std::vector(glm::value_ptr(matrix), glm::value_ptr(matrix) + 16);
}

Json pair_of(const auto& point) {
    return {point.x, point.y};
}

std::string name_of(const auto& enumerator) {
    std::ostringstream text;
    text << enumerator;
    return text.str();
}

/// Every triangle in world space, to be drawn.
Json bodies(const Exhibit& exhibit) {
    Json all = Json::array();
    for (const Body& body : exhibit.bodies) {
        std::vector<glm::vec3> corners;
        for (const std::uint32_t index : body.model.indices) {
            corners.emplace_back(body.transform * glm::vec4(body.model.positions[index], 1));
        }
        all.push_back({{"name", body.name}, {"color", body.color}, {"corners", corners}});
    }
    return all;
}

/// What `diagnose` makes of a user who points at a few known places, and reads their depths back.
Json diagnosis(const rp::Camera<float>& drawn, const Setup& picked) {
    std::vector<rp::Observation> seen;
    for (const glm::vec3& world :
         {glm::vec3(-2, 0, 1), {1.5F, 2, -1}, {2, 0.3F, 2}, {-1, 1.5F, -2}, {0.2F, 0, 0.1F}}) {
        const rp::Projected shown = *drawn.project(world);
        seen.push_back({world, shown.window, shown.depth});
    }
    const auto found = *rp::diagnose(picked.view, picked.projection, picked.screen, seen, {.tolerance = 0.1});
    Json answer{{"verdict", name_of(found.verdict)}, {"suggestions", Json::array()}};
    for (const auto& suggestion : found.suggestions) {
        Json& added = answer["suggestions"].emplace_back(Json{{"code", suggestion.code}});
        for (const rp::Mistake mistake : suggestion.mistakes) {
            added["mistakes"].push_back(name_of(mistake));
        }
    }
    if (found.error) {
        answer["error"] = *found.error;
    }
    return answer;
}

/// The matrices to draw with, the frustum's corners, and what is wrong with the camera that picks.
Json describe(const Settings& settings) {
    const Setup drawn = as_drawn(settings);
    const Setup picked = as_picked(settings);
    const rp::Camera<float> camera = *drawn.camera();
    const rp::Viewport& viewport = *drawn.screen.viewport;
    Json answer{{"matrix", numbers_of(drawn.projection * drawn.view)},
                {"viewport", {viewport.x, viewport.y, viewport.width, viewport.height}},
                {"eye", glm::vec3(glm::inverse(drawn.view)[3])},
                // It starts high on the pillar, where a wrong y flip is plain to see.
                {"resting_cursor", pair_of(camera.project(glm::vec3(-1.2F, 1.9F, -1.3F))->window)},
                {"diagnosis", diagnosis(camera, picked)}};
    for (const rp::Ndc corner : {rp::Ndc{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}) {
        const rp::Ray<float> ray = *camera.ray(corner);
        answer["near"].push_back(ray.origin);
        answer["far"].push_back(ray.at(ray.t_max));
    }
    if (const auto refused = picked.camera(); !refused) {
        answer["refusal"] = refused.error().message;
    }
    return answer;
}

/// Follows a cursor through each space, for as far as it gets.
Json point(const Exhibit& exhibit, const Settings& settings, rp::WindowPoint cursor) {
    Json answer{{"window", pair_of(cursor)}};
    const auto camera = as_picked(settings).camera();
    if (!camera) {
        return answer;
    }
    answer["framebuffer"] = pair_of(camera->to_framebuffer(cursor));
    answer["ndc"] = pair_of(camera->to_ndc(cursor));
    const auto ray = camera->ray(cursor);
    if (!ray) {
        return answer;
    }
    answer["ray"] = {ray->origin, ray->at(ray->t_max)};
    if (const auto hit = rp::pick(*camera, cursor, exhibit.scene)) {
        const glm::mat4& transform = exhibit.bodies[hit->object.index].transform;
        answer["hit"] = {{"body", hit->object.index},
                         {"triangle", hit->primitive},
                         {"t", hit->t},
                         {"world", hit->position},
                         {"local", glm::vec3(glm::inverse(transform) * glm::vec4(hit->position, 1))},
                         {"shown_at", pair_of(as_drawn(settings).camera()->project(hit->position)->window)}};
    }
    return answer;
}

/// The body and the triangle of all that a lasso holds, both ways.
Json lasso(const Exhibit& exhibit, const Settings& settings, const std::vector<glm::vec2>& path) {
    std::vector<rp::WindowPoint> points;
    std::transform(path.begin(), path.end(), std::back_inserter(points), [](glm::vec2 at) {
        return rp::WindowPoint{at.x, at.y};
    });
    const rp::Region region = rp::Region::lasso(points);
    Json answer{{"visible_only", Json::array()}, {"through", Json::array()}};
    const auto camera = as_picked(settings).camera();
    if (!camera) {
        return answer;
    }
    for (const auto& [name, visibility] :
         {std::pair{"visible_only", rp::Visibility::visible_only}, {"through", rp::Visibility::through}}) {
        if (const auto selected =
                rp::select_all_elements(*camera, region, exhibit.scene, {.visibility = visibility})) {
            for (const rp::ObjectElement& element : *selected) {
                answer[name].push_back({element.object.index, element.primitive});
            }
        }
    }
    return answer;
}

/// The matrix of the second view, which just holds the world points `held` and their labels. `orbit` is as in
/// `Settings`, but counts from the first view's side. `size` is in CSS pixels.
Json overview(const Settings& settings, const glm::vec2& orbit, const glm::vec2& size,
              const std::vector<glm::vec3>& held) {
    const glm::mat4 view = orbit_view(glm::vec3(0), {settings.orbit.x + orbit.x, orbit.y}, 60);
    rp::Aabb<float> slopes;
    for (const glm::vec3& world : held) {
        const glm::vec3 seen = view * glm::vec4(world, 1);
        slopes.grow(seen / -seen.z);
    }
    constexpr float room_for_labels = 24;
    const glm::vec2 per_pixel = glm::vec2(slopes.size()) / glm::max(size - 2 * room_for_labels, 1.0F);
    const glm::vec2 half = std::max(per_pixel.x, per_pixel.y) * size / 2.0F;
    constexpr float nearest = 20;
    const glm::vec2 lo = nearest * (glm::vec2(slopes.center()) - half);
    const glm::vec2 hi = nearest * (glm::vec2(slopes.center()) + half);
    return numbers_of(glm::frustumRH_NO(lo.x, hi.x, lo.y, hi.y, nearest, 100.0F) * view);
}

Json answer(const Json& question) {
    static const Exhibit exhibit;
    const std::string kind = question["kind"];
    if (kind == "bodies") {
        return bodies(exhibit);
    }
    const Settings settings = question["settings"];
    if (kind == "describe") {
        return describe(settings);
    }
    if (kind == "point") {
        const glm::vec2 cursor = question["cursor"];
        return point(exhibit, settings, {cursor.x, cursor.y});
    }
    return kind == "lasso" ? lasso(exhibit, settings, question["path"])
                           : overview(settings, question["orbit"], question["size"], question["held"]);
}

}  // namespace
}  // namespace web

/// The text that it returns lasts until the next call.
extern "C" const char* ask(const char* question) {
    static std::string text;
    text = web::answer(Json::parse(question)).dump();
    return text.c_str();
}
