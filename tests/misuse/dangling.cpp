// Clang checks this file with -verify: it must warn on the marked lines, and on no other.
#include <raypick/raypick.hpp>

namespace rp = raypick;

std::vector<std::byte> read_bytes();

void dangle(const rp::Camera<float>& camera, const rp::Scene<float>& scene) {
    const auto image = rp::draw_ids(camera, scene)->view();      // expected-warning {{will be destroyed}}
    const rp::VertexView<glm::vec3> vertices(read_bytes(), {});  // expected-warning {{will be destroyed}}
    const rp::IndexView indices(read_bytes(), {});               // expected-warning {{will be destroyed}}
}

void borrow(const rp::Camera<float>& camera, const rp::Scene<float>& scene) {
    const auto hit = rp::pick_id(camera, {1, 1}, rp::draw_ids(camera, scene)->view());
    const auto texels = rp::draw_ids(camera, scene)->texels;
    const auto bvh = rp::Bvh<float>::build(rp::MeshView<float>{rp::VertexView<glm::vec3>(read_bytes(), {})});
    const std::vector<std::byte> bytes = read_bytes();
    const rp::VertexView<glm::vec3> vertices(std::span<const std::byte>(bytes), {});
    const rp::IndexView indices(bytes, {});
}
