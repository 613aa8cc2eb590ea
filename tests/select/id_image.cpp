#include <raypick/select/draw_ids.hpp>

#include "support/cameras.hpp"
#include "support/flat_view.hpp"
#include "support/scenes.hpp"

namespace {

template <class Values>
std::span<const std::byte> bytes_of(const Values& values) {
    return std::as_bytes(std::span(values));
}

const rp::PixelRect one_pixel{{0, 0}, 1, 1};

}  // namespace

TEST_CASE("Multisampling does not average IDs") {
    const std::array<std::uint32_t, 8> samples{7, 7, 7, 7, 10, 10, 20, 20};
    CHECK(rp::IdImageView::create(
              {.rect = {{0, 0}, 2, 1}, .ids = {.bytes = bytes_of(samples), .pixel_stride = 16}})
              ->at({1, 0})
              .value()
              .id == 10);
}

TEST_CASE("An ID survives packing, or is refused") {
    for (const std::uint32_t id : {100U, 16'777'221U, 0xFEDCBA98U}) {
        auto bytes = *rp::encode_id(id, rp::IdFormat::rgba8);
        CHECK(
            rp::IdImageView::create({one_pixel, {bytes_of(bytes)}, rp::IdFormat::rgba8})->at({}).value().id ==
            id);
        CHECK(
            rp::IdImageView::create({one_pixel, {bytes_of(bytes)}, rp::IdFormat::rgb8})->at({}).value().id ==
            id % 16'777'216);
        std::swap(bytes[0], bytes[2]);
        CHECK(
            rp::IdImageView::create({one_pixel, {bytes_of(bytes)}, rp::IdFormat::bgra8})->at({}).value().id ==
            id);
    }
    CHECK(*rp::encode_id(100, rp::IdFormat::rgb8) == std::array<std::uint8_t, 4>{100, 0, 0, 255});
    CHECK(test::fails(rp::encode_id(16'777'221, rp::IdFormat::rgb8), rp::ErrorCode::too_large, "24 bits"));
    CHECK(test::fails(rp::encode_id(1ULL << 32, rp::IdFormat::rgba8), rp::ErrorCode::too_large, "32 bits"));
}

TEST_CASE("Row padding, row order and a sub-rectangle") {
    std::vector<std::uint8_t> bytes(268);
    bytes[264] = 42;
    rp::IdImageLayout layout{
        {{0, 0}, 3, 2}, {.bytes = bytes_of(bytes), .row_pitch = 256}, rp::IdFormat::rgba8};
    CHECK(rp::IdImageView::create(layout)->at({2, 1}).value().id == 42);
    CHECK_FALSE(rp::IdImageView::create(layout)->at({2, 0}));
    CHECK_FALSE(rp::IdImageView::create(layout)->at({3, 1}));
    layout.rect.first = {10, 20};
    layout.row_order = rp::RowOrder::reversed;
    CHECK(rp::IdImageView::create(layout)->at({12, 20}).value().id == 42);

    layout.ids.bytes = layout.ids.bytes.first(267);
    CHECK(
        test::fails(rp::IdImageView::create(layout), rp::ErrorCode::out_of_range, "267 bytes and needs 268"));
    layout.ids.row_pitch = 3;
    CHECK(test::fails(rp::IdImageView::create(layout), rp::ErrorCode::invalid_argument, "in bytes"));
}

TEST_CASE("Depth formats") {
    const std::array<std::uint32_t, 1> id{1};
    for (const auto& [format, word] : {std::pair{rp::DepthFormat::float32, 0x3E800000U},
                                       {rp::DepthFormat::unorm16, 0x40004000U},
                                       {rp::DepthFormat::unorm24_low, 0xAB400000U},
                                       {rp::DepthFormat::unorm24_high, 0x400000ABU}}) {
        const std::array depth{word};
        const auto image = rp::IdImageView::create(
            {.rect = one_pixel, .ids = {bytes_of(id)}, .depths = {bytes_of(depth)}, .depth_format = format});
        CHECK(image->at({}).value().depth.value() == Approx(0.25).epsilon(2e-5));
    }
}

TEST_CASE("An image drawn on the CPU answers as the scene does") {
    const auto convention = GENERATE(as<rp::Convention>{}, rp::opengl, rp::direct3d.reversed_z());
    const auto camera = *rp::Camera<float>::create(
        glm::mat4(test::adapted(glm::perspectiveRH_NO(glm::radians(90.0), 1.0, 1.0, 50.0), convention)),
        {.convention = convention, .window = {100, 100}, .framebuffer = {150, 200}});
    // On the screen the first spans x 60 to 80 and y 10 to 30, and the second x 10 to 40 and y 55 to 90.
    rp::Scene<float> scene;
    const auto upper_right = test::put(scene, test::tree_of(support::box({2, 4, -10.001F}, {6, 8, -10})));
    const auto lower_left = test::put(scene, rp::Aabb<float>{{-4, -4, -5.001F}, {-1, -0.5F, -5}});
    const rp::IdImage image = *rp::draw_ids(camera, scene);

    const auto hit = rp::pick_id(camera, {71, 12.25}, image.view()).value();
    CHECK(rp::object_of(hit.id, scene) == upper_right);
    CHECK(rp::objects_of({0, hit.id, 999}, scene) == rp::Selection{upper_right});
    CHECK(hit.primitive == rp::closest_hit(*camera.ray(hit.pixel), scene)->primitive);
    CHECK(test::gap(hit.position.value(), {4.2, 7.55, -10}) < 1e-4);

    const rp::WindowPoint beside{43, 70.25};
    CHECK_FALSE(rp::pick_id(camera, beside, image.view(), {.radius = 3}));
    const rp::IdImage patch =
        *rp::draw_ids(camera, scene, {.rect = rp::pixels_for(camera, beside, {.radius = 4})});
    CHECK(patch.texels.size() == 13 * 17);
    const auto nearby = rp::pick_id(camera, beside, patch.view(), {.radius = 4}).value();
    CHECK(nearby.id == rp::image_id(lower_left));
    CHECK(nearby.distance == Approx(10.0 / 3));

    const auto lasso = rp::Region::lasso({{50, 50}, {130, -20}, {-10, 20}});
    const rp::IdImage swept = *rp::draw_ids(camera, scene, {.rect = rp::pixels_for(camera, lasso)});
    CHECK(*rp::select_ids(camera, lasso, swept.view()) == rp::Selection{rp::image_id(upper_right)});
    CHECK(rp::select_ids(camera, rp::Region::circle({50, 50}, 30), image.view())->size() == 2);
    CHECK(test::fails(rp::draw_ids(camera, scene, {.rect = rp::PixelRect{{}, 99'999, 99'999}}),
                      rp::ErrorCode::too_large, "limit"));
}

TEST_CASE("Of cards in one plane, an ID image holds the lowest, and a region sees them all") {
    test::FlatView view(120, 100);
    const std::array<glm::vec4, 3> corners{{{21, 13, 77, 70}, {5, 35, 115, 91}, {43, 3, 101, 83}}};
    std::vector<rp::ObjectId> cards;
    cards.reserve(corners.size());
    for (const glm::vec4& card : corners) {
        cards.push_back(view.card({card.x, card.y}, {card.z, card.w}, 7));
    }
    const auto image = rp::draw_ids(view.camera, view.scene);
    for (int pixel = 0; pixel < 120 * 100; ++pixel) {
        const glm::vec2 at = glm::vec2(pixel % 120, pixel / 120) + 0.5F;
        const auto* const lowest =
            std::find_if(corners.data(), corners.data() + corners.size(), [&](const glm::vec4& card) {
                return card.x < at.x && at.x < card.z && card.y < at.y && at.y < card.w;
            });
        const auto nth = static_cast<std::size_t>(lowest - corners.data());
        const auto drawn = rp::pick_id(view.camera, {at.x, 100 - at.y}, image->view());
        REQUIRE((drawn ? drawn->id : 0) == (nth < cards.size() ? rp::image_id(cards[nth]) : 0));
    }
    CHECK(view.objects(rp::Region::rectangle({48, 34}, {72, 60})) == test::Objects(cards));
}
