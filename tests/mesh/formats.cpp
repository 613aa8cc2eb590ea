#include <numeric>

#include <raypick/bvh/bvh.hpp>

#include "support/meshes.hpp"

namespace {

using Format = rp::ComponentFormat;

template <class Stored>
glm::vec3 read_as(Format format, const std::array<Stored, 3>& stored) {
    const rp::VertexView<glm::vec3> view(std::as_bytes(std::span(stored)), {.format = format});
    REQUIRE(view.size() == 1);
    return view[0];
}

}  // namespace

TEST_CASE("Packed components are read by the rules of glTF and Vulkan") {
    CHECK(read_as<std::int8_t>(Format::int8, {-128, 5, 127}) == glm::vec3(-128, 5, 127));
    CHECK(read_as<std::uint8_t>(Format::uint8, {0, 5, 255}) == glm::vec3(0, 5, 255));
    CHECK(read_as<std::int16_t>(Format::int16, {-32768, 5, 32767}) == glm::vec3(-32768, 5, 32767));
    CHECK(read_as<std::uint16_t>(Format::uint16, {0, 5, 65535}) == glm::vec3(0, 5, 65535));
    CHECK(read_as<std::int32_t>(Format::int32, {-70000, 5, 70000}) == glm::vec3(-70000, 5, 70000));
    CHECK(read_as<std::uint32_t>(Format::uint32, {0, 5, 1U << 31U}) == glm::vec3(0, 5, 0x1p31F));
    CHECK(read_as<std::int8_t>(Format::snorm8, {-128, -127, 100}) == glm::vec3(-1, -1, 100.0F / 127));
    CHECK(read_as<std::uint8_t>(Format::unorm8, {0, 51, 255}) == glm::vec3(0, 0.2F, 1));
    CHECK(read_as<std::int16_t>(Format::snorm16, {-32768, 0, 32767}) == glm::vec3(-1, 0, 1));
    CHECK(read_as<std::uint16_t>(Format::unorm16, {13107, 0, 65535}) == glm::vec3(0.2F, 0, 1));
    CHECK(read_as<float>(Format::float32, {0.1F, -2, 3}) == glm::vec3(0.1F, -2, 3));
}

TEST_CASE("Every half float has the value that IEEE 754 gives it") {
    test::mask_traps();
    std::vector<std::uint16_t> halves(0x10000);
    std::iota(halves.begin(), halves.end(), std::uint16_t{0});
    const rp::VertexView<double> view(std::as_bytes(std::span(halves)), {.format = Format::float16});
    REQUIRE(view.size() == halves.size());
    CHECK(std::all_of(halves.begin(), halves.end(), [&view](std::uint16_t half) {
        const int exponent = half / 1024 % 32;
        const int fraction = half % 1024;
        if (exponent == 31) {
            return fraction == 0 ? std::isinf(view[half]) : std::isnan(view[half]);
        }
        const double size =
            exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
        return view[half] == (half < 0x8000 ? size : -size);
    }));
}

TEST_CASE("A quantised mesh is hit where its converted copy is") {
    test::Random random(3);
    support::Model model = test::tangle(random, 300);
    // Each vertex has three bytes before it, so that none is aligned, and the last has none after it.
    std::vector<std::byte> bytes(9 * model.positions.size());
    const auto quantise = [&] {
        for (std::size_t i = 0; i < 3 * model.positions.size(); ++i) {
            float& coordinate = model.positions[i / 3][static_cast<int>(i % 3)];
            const auto stored = static_cast<std::int16_t>(coordinate * 3000);
            std::memcpy(&bytes[i / 3 * 9 + 3 + i % 3 * 2], &stored, 2);
            coordinate = static_cast<float>(stored) / 32767;
        }
    };
    const std::vector<std::uint16_t> narrow(model.indices.begin(), model.indices.end());
    const rp::MeshView<float> packed{{bytes, {.offset = 3, .stride = 9, .format = Format::snorm16}},
                                     {std::as_bytes(std::span(narrow)), rp::IndexFormat::uint16}};
    quantise();
    auto bvh = rp::Bvh<float>::build(packed);
    for (const double size : {0.1, 0.01}) {
        std::size_t hits = 0;
        for (int round = 0; round < 100; ++round) {
            const auto ray = random.ray<float>(3 * size, size);
            const auto expected = rp::all_hits(ray, model.view());
            REQUIRE(test::same_hits(rp::all_hits(ray, packed), expected));
            REQUIRE(test::same_hits(rp::all_hits(ray, *bvh), expected));
            hits += expected.size();
        }
        CHECK(hits > 100);
        quantise();
        REQUIRE(bvh->refit(packed));
    }
    bytes.pop_back();
    CHECK(test::fails(rp::Bvh<float>::build({{bytes, {3, 9, Format::snorm16}}, narrow}),
                      rp::ErrorCode::out_of_range,
                      "uses vertex " + std::to_string(model.positions.size() - 1)));
}

TEST_CASE("Indices whose width is known at run time") {
    const std::array<std::uint8_t, 7> stored{1, 1, 2, 2, 3, 3, 4};
    const auto bytes = std::as_bytes(std::span(stored));
    CHECK(rp::IndexView(bytes, rp::IndexFormat::uint8).size() == 7);
    CHECK(rp::IndexView(bytes, rp::IndexFormat::uint8)[6] == 4);
    CHECK(rp::IndexView(bytes, rp::IndexFormat::uint16).size() == 3);
    CHECK(rp::IndexView(bytes, rp::IndexFormat::uint16)[2] == 0x303);
    CHECK(rp::IndexView(bytes, rp::IndexFormat::uint32).size() == 1);
}

TEST_CASE("Fans have their corners in the order of glTF") {
    using Triangles = std::vector<std::array<std::size_t, 3>>;
    const auto triangles_of = [](const rp::MeshView<float>& mesh) {
        Triangles all;
        for (std::size_t primitive = 0; primitive < mesh.triangle_count(); ++primitive) {
            all.push_back(mesh.vertices(primitive).value());
        }
        return all;
    };
    const std::vector<glm::vec3> positions(9, glm::vec3(0));
    const std::vector<std::uint8_t> indices{5, 1, 2, 3, 255, 7, 255, 4, 0, 6};
    CHECK(triangles_of({positions, indices, {rp::Topology::triangle_fan, true, 1}}) ==
          Triangles{{2, 3, 6}, {3, 4, 6}, {1, 7, 5}});
    CHECK(triangles_of(
              rp::MeshView<float>{positions, {.topology = rp::Topology::triangle_fan, .base_vertex = 5}}) ==
          Triangles{{6, 7, 5}, {7, 8, 5}});
}

TEST_CASE("An engine's own vectors") {
    struct Lower {
        float x, y, z;
    };
    struct Upper {
        double X, Y, Z, W;  // NOLINT(readability-identifier-naming)
    };
    struct Vertex {
        int id;
        Lower position;
        glm::vec<4, std::int16_t> joints;
    };
    const std::vector<Lower> lower{{1, 2, 3}, {4, 5, 6}};
    const std::vector<Upper> upper{{1, 2, 3, 0}, {4, 5, 6, 0}};
    const std::vector<Vertex> vertices{{0, {1, 2, 3}, {}}, {1, {4, 5, 6}, {9, 300, 0, -1}}};
    CHECK(rp::MeshView<float>{lower}.positions()[1] == glm::vec3(4, 5, 6));
    CHECK(rp::MeshView<double>{upper}.positions()[1] == glm::dvec3(4, 5, 6));
    CHECK(rp::MeshView<float>{rp::VertexView{vertices, &Vertex::position}}.positions()[1] ==
          glm::vec3(4, 5, 6));
    CHECK(rp::VertexView<glm::vec2>(lower)[1] == glm::vec2(4, 5));
    const rp::VertexView<glm::uvec4> joints = rp::VertexView{vertices, &Vertex::joints};
    CHECK(joints[1] == glm::uvec4(9, 300, 0, UINT32_MAX));

    // A normalised format is a slip for joints, and must not pass for joint zero.
    const std::array<std::uint8_t, 4> narrow{2, 0, 0, 0};
    CHECK(rp::VertexView<glm::uvec4>(std::as_bytes(std::span(narrow)), {.format = Format::unorm8})[0].x ==
          UINT32_MAX);

    // Members in another order or place would be misread, so they do not compile.
    struct Backwards {
        float z, y, x;
    };
    struct Padded {
        float x, pad, y, z;
    };
    STATIC_REQUIRE(!std::is_constructible_v<rp::VertexView<glm::vec3>, std::vector<Backwards>&>);
    STATIC_REQUIRE(!std::is_constructible_v<rp::VertexView<glm::vec3>, std::vector<Padded>&>);
    STATIC_REQUIRE(!std::is_constructible_v<rp::VertexView<glm::vec3>, std::vector<Upper>&>);
    STATIC_REQUIRE(!std::is_constructible_v<rp::VertexView<glm::vec4>, std::vector<Lower>&>);
}
