#include <raypick/mesh/mesh_view.hpp>

#include "support/common.hpp"

namespace {

using Corners = std::vector<std::array<std::size_t, 3>>;

Corners corners_of(const rp::MeshView<float>& mesh) {
    Corners all;
    for (std::size_t primitive = 0; primitive < mesh.triangle_count(); ++primitive) {
        all.push_back(mesh.vertices(primitive).value());
    }
    return all;
}

const std::vector<glm::vec3> nine_points(9, glm::vec3(0));

}  // namespace

TEST_CASE("Positions at any stride and offset") {
    struct Vertex {
        glm::vec2 uv;
        glm::vec3 position;
    };
    const std::vector<Vertex> vertices{{{0, 0}, {1, 2, 3}}, {{0, 0}, {4, 5, 6}}, {{0, 0}, {7, 8, 9}}};
    CHECK(rp::MeshView<float>{rp::VertexView{vertices, &Vertex::position}}.triangle(0).value().c ==
          glm::vec3(7, 8, 9));

    // Unaligned, and the last vertex has no padding after it.
    std::vector<std::byte> bytes(1 + 2 * 17 + 12);
    for (std::size_t i = 0; i < 3; ++i) {
        std::memcpy(&bytes[1 + 17 * i], &vertices[i].position, 12);
    }
    const rp::VertexView<glm::vec3> raw{bytes, {.offset = 1, .stride = 17}};
    CHECK(raw.size() == 3);
    CHECK(raw[2] == glm::vec3(7, 8, 9));
    CHECK(rp::VertexView<glm::vec3>(bytes, {.offset = 2, .stride = 17}).size() == 2);
    CHECK(rp::VertexView<glm::vec3>(bytes, {.offset = 99}).size() == 0);
    CHECK(rp::VertexView<glm::vec3>(bytes, {}).size() == 3);
}

TEST_CASE("A view cannot borrow a temporary") {
    STATIC_REQUIRE(!std::is_constructible_v<rp::VertexView<glm::vec3>, std::vector<glm::vec3>>);
    STATIC_REQUIRE(!std::is_constructible_v<rp::IndexView, std::vector<int>>);
    STATIC_REQUIRE(std::is_constructible_v<rp::IndexView, std::span<const int>>);
}

TEMPLATE_TEST_CASE("Lists, strips and restarts, at each index width", "", std::uint8_t, std::uint16_t,
                   std::uint32_t, int, std::size_t) {
    const std::vector<TestType> plain{4, 2, 0, 1, 3, 5, 6};
    CHECK(corners_of({nine_points, plain}) == Corners{{4, 2, 0}, {1, 3, 5}});
    CHECK(corners_of({nine_points, plain, {.base_vertex = 2}}) == Corners{{6, 4, 2}, {3, 5, 7}});

    const auto cut = static_cast<TestType>(-1);
    const std::vector<TestType> broken{cut, 1, 2, 3, cut, 4, 5, cut, cut, 5, 6, 7, 8, cut};
    CHECK(corners_of(
              {nine_points,
               broken,
               {.topology = rp::Topology::triangle_strip, .primitive_restart = true, .base_vertex = -1}}) ==
          Corners{{0, 1, 2}, {4, 5, 6}, {5, 7, 6}});
    CHECK(corners_of({nine_points, broken, {.primitive_restart = true}}) == Corners{{1, 2, 3}, {5, 6, 7}});
    CHECK_FALSE(rp::MeshView<float>(nine_points, broken).validate());
}

TEST_CASE("Triples of indices, and no indices") {
    const std::vector<glm::uvec3> faces{{3, 1, 2}, {8, 0, 4}};
    CHECK(corners_of({nine_points, faces}) == Corners{{3, 1, 2}, {8, 0, 4}});
    CHECK(corners_of(rp::MeshView<float>{nine_points, {.base_vertex = 2}}) == Corners{{2, 3, 4}, {5, 6, 7}});
    CHECK(corners_of(rp::MeshView<float>{nine_points,
                                         {.topology = rp::Topology::triangle_strip, .base_vertex = 5}}) ==
          Corners{{5, 6, 7}, {6, 8, 7}});
    const std::vector<int> none;
    CHECK(rp::MeshView<float>(nine_points, none).triangle_count() == 0);
}

TEST_CASE("An index out of range names its triangle") {
    const std::vector<int> indices{0, 1, 2, 3, 9, 5};
    const rp::MeshView<float> mesh{nine_points, indices};
    CHECK(test::fails(mesh.validate(), rp::ErrorCode::out_of_range, "triangle 1 uses vertex 9"));
    CHECK_FALSE(mesh.triangle(1));
    CHECK_FALSE(mesh.triangle(2));
    CHECK(test::fails(rp::MeshView<float>(nine_points, indices, {.base_vertex = -1}).validate(),
                      rp::ErrorCode::out_of_range, "triangle 0 uses vertex -1"));
}

TEST_CASE("Attributes are interpolated at a hit") {
    const std::vector<int> indices{0, 0, 0, 2, 0, 1};
    const rp::MeshView<float> mesh{nine_points, indices};
    const rp::Hit<float> hit{.barycentric = {0.25F, 0.125F}, .primitive = 1};
    const std::vector<glm::dvec2> uv{{8, 0}, {0, 8}, {16, 16}};
    const std::vector<float> weights{8, 80, 800};
    CHECK(mesh.interpolate(hit, uv) == glm::dvec2(12, 11));
    CHECK(mesh.interpolate(hit, rp::VertexView{weights}) == 512);
    CHECK_FALSE(mesh.interpolate(hit, std::span(weights).first(2)));
}

TEST_CASE("Positions as plain numbers") {
    struct Plain {
        int tag;
        float position[3];
    };
    const std::vector<Plain> vertices{{0, {1, 2, 3}}, {0, {4, 5, 6}}};
    CHECK(rp::VertexView{vertices, &Plain::position}[1] == glm::vec3(4, 5, 6));
    const std::vector<float> flat{1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    CHECK(rp::MeshView<float>{flat}.triangle(0).value().c == glm::vec3(7, 8, 9));
}
