// Reading OBJ, STL and PLY files as people and their tools write them.
#include <fstream>

#include "support/files.hpp"
#include "support/meshes.hpp"

namespace {

rp::Result<support::Model> load_text(const std::string& name, const std::string& text) {
    std::ofstream(name, std::ios::binary) << text;
    return support::load_model(name);
}

bool is_refused(const std::string& name, const std::string& text, const std::string& cause) {
    return test::fails(load_text(name, text), rp::ErrorCode::invalid_argument, name + ": " + cause);
}

/// The sum of the triangles' areas as seen from +z. One that faces away fails the test.
double area_of(const support::Model& model) {
    double sum = 0;
    for (std::uint32_t nth = 0; nth < model.triangle_count(); ++nth) {
        const rp::Triangle<float> triangle = model.view().triangle(nth).value();
        const double area = glm::cross(triangle.b - triangle.a, triangle.c - triangle.a).z / 2;
        CHECK(area > 0);
        sum += area;
    }
    return sum;
}

const std::string four_vertices = "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\n";

std::string ply_header(const std::string& format) {
    return "ply\nformat " + format +
           " 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
           "element face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
}

}  // namespace

TEST_CASE("A concave face is filled exactly, from whichever corner it starts") {
    using Outline = std::vector<glm::ivec2>;
    const auto [area, outline] = GENERATE(table<double, Outline>({
        {4, {{0, 0}, {4, 0}, {1, 1}, {0, 4}}},
        {3, {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}},
        {5, {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}},
        {8, {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}},
    }));
    for (std::size_t first = 0; first < outline.size(); ++first) {
        std::string text;
        std::string face = "f";
        for (std::size_t nth = 0; nth < outline.size(); ++nth) {
            text += "v " + std::to_string(outline[nth].x) + " " + std::to_string(outline[nth].y) + " 0\n";
            face += " " + std::to_string((first + nth) % outline.size() + 1);
        }
        CAPTURE(area, first);
        CHECK(area_of(*load_text("concave.obj", text + face)) == area);
    }
}

TEST_CASE("Comments, indents, line endings and short faces leave an OBJ file's triangle as it is") {
    const std::string text =
        GENERATE(four_vertices + "f 1 2 3 # 4 is spare\n", four_vertices + "f 1 4\nf 1 2 3\nf 2\n",
                 "\xEF\xBB\xBF" + four_vertices + "f 1 2 3\r\n", " " + four_vertices + "\tf 1 2 3",
                 four_vertices + "usemtl paint #2\nf 1 2 \\\n 3\n");
    CAPTURE(text);
    const auto model = load_text("odd.obj", text);
    REQUIRE(model);
    CHECK(model->positions == std::vector<glm::vec3>{{0, 0, 0}, {3, 0, 0}, {0, 2, 0}});
    CHECK(model->indices == std::vector<std::uint32_t>{0, 1, 2});
}

TEST_CASE("A closed mesh is still closed, across groups and seams") {
    const auto model = load_text("closed.obj", four_vertices +
                                                   "vt 0 0\nvt 1 1\ng a\nf 1/1 3/1 2/1\nf 1/2 2/2 4/2\n"
                                                   "g b\nf 2 3 4\nf 3 1 4\n");
    CHECK(model->positions.size() == 4);
    CHECK(test::edges_if_closed(*model).size() == 6);
}

TEST_CASE("The numbers of a binary PLY file may start with a line feed") {
    const std::string one_and_a_bit("\n\0\x80\x3F", 4);
    const std::string two("\0\0\0\x40", 4);
    const std::string zero(4, '\0');
    const auto model =
        load_text("feed.ply", ply_header("binary_little_endian") + one_and_a_bit + zero + zero + zero + two +
                                  zero + zero + zero + two + std::string("\3\0\1\2", 4));
    REQUIRE(model);
    CHECK(model->positions == std::vector<glm::vec3>{{1 + 10 * 0x1p-23, 0, 0}, {0, 2, 0}, {0, 0, 2}});
}

TEST_CASE("A bad file is refused with its cause") {
    const std::string ply = ply_header("ascii") + "0 0 0\n3 0 0\n0 2 0\n";
    CHECK(area_of(*load_text("good.ply", ply + "3 0 1 2\n")) == 3);
    CHECK(is_refused("bad.ply", ply + "3 0 1 7\n", "face 0 has the index 7, which is out of range for 3"));
    CHECK(is_refused("bad.ply", ply, "it is cut short"));
    CHECK(is_refused("bad.ply", ply_header("binary_little_endian") + "12345678", "it is cut short"));
    CHECK(is_refused("bad.ply", ply.substr(0, 50), "it has no end_header"));
    CHECK(is_refused("bad.obj", "", "it is empty"));
    CHECK(is_refused("bad.obj", std::string("\xFF\xFEv\0 \0", 6), "it is not ASCII or UTF-8"));
    CHECK(is_refused("bad.obj", four_vertices, "no faces found, only points"));
    CHECK(is_refused("bad.gltf", R"({"asset": {"version": "2.0"}, "nodes": [)",
                     "it is not a well-formed .gltf"));
}
