#include <raypick/bvh/bvh.hpp>
#include <raypick/detail/tree/sah_splitter.hpp>

#include "support/meshes.hpp"
#include "support/trees.hpp"

TEST_CASE("A Bvh outlives the caller's buffers, and can be copied") {
    std::optional<rp::Bvh<float>> copy;
    {
        const support::Model box = support::box({-1, -2, -3}, {4, 5, 6});
        const auto bvh = rp::Bvh<float>::build(box.view());
        copy = *bvh;
    }
    CHECK(rp::closest_hit(test::down_from(1, 1, 10), *copy).value().t == 4);
    CHECK(copy->triangle_count() == 12);
    CHECK(test::gap(copy->bounds().lo, {-1, -2, -3}) < 1e-4);
    CHECK(test::gap(copy->bounds().hi, {4, 5, 6}) < 1e-4);
}

TEST_CASE("A build refuses an index out of range, and a mesh past the limit") {
    const auto positions = test::facing_triangle(0);
    const std::vector<int> indices{0, 1, 2, 0, 1, 2, 0, 3, 2};
    CHECK(
        test::fails(rp::Bvh<float>::build({positions, indices}), rp::ErrorCode::out_of_range, "triangle 2"));

    // The refusal comes before anything is read, so the span may claim more than there is.
    const std::span<const int> vast(indices.data(), 3 * (rp::max_triangles + 1));
    CHECK(test::fails(rp::Bvh<float>::build({positions, vast}), rp::ErrorCode::too_large, "268435456"));
}

TEST_CASE("A soup packs as tightly as the indexed mesh") {
    const support::Model model = support::pebble(5);
    std::vector<glm::vec3> soup;
    for (const std::uint32_t index : model.indices) {
        soup.push_back(model.positions[index]);
    }
    const std::size_t bytes = rp::Bvh<float>::build(model.view())->memory_bytes();
    CHECK(bytes < 28 * model.triangle_count());
    CHECK(rp::Bvh<float>::build(rp::MeshView<float>{soup})->memory_bytes() == bytes);
}

TEST_CASE("A leaf keeps the highest primitive numbers that it claims room for") {
    test::Random random(39);
    for (std::uint32_t highest = 1; highest < rp::max_triangles; highest = 2 * highest + 1) {
        for (unsigned count = 1; count <= rp::detail::triangles_that_fit(highest); ++count) {
            std::vector<std::uint32_t> numbers(count);
            std::generate(numbers.begin(), numbers.end(),
                          [&] { return random.chance(0.5) ? highest : random.below(highest); });
            rp::detail::TriangleLeaf<float> leaf{};
            leaf.set_primitives(numbers);
            const rp::detail::LeafPrimitives read(leaf.elements());
            REQUIRE(std::equal(numbers.begin(), numbers.end(), read.numbers.data(),
                               read.numbers.data() + read.count));
        }
    }
}

TEST_CASE("Triangles keep numbers that are too long for a full leaf, through a build and an update") {
    // Two million triangles that are not finite come before a fan of fifteen, whose vertices would fit in one
    // leaf.
    constexpr std::uint32_t first = 1U << 21U;
    std::vector<glm::vec3> positions{glm::vec3(test::nan()), glm::vec3(0)};
    std::vector<std::uint8_t> indices(std::size_t{3} * first);
    for (std::uint8_t i = 0; i < 15; ++i) {
        positions.emplace_back(std::cos(0.418 * i), std::sin(0.418 * i), 0);
        indices.insert(indices.end(),
                       {1, static_cast<std::uint8_t>(2 + i), static_cast<std::uint8_t>(2 + (i + 1) % 15)});
    }
    const rp::MeshView<float> mesh{positions, indices};
    auto bvh = *rp::Bvh<float>::build(mesh);
    for (int pass = 0; pass < 2; ++pass) {
        for (std::uint32_t primitive = first; primitive < mesh.triangle_count(); ++primitive) {
            const auto [a, b, c] = *mesh.triangle(primitive);
            const glm::vec3 middle = (a + b + c) / 3.0F;
            CHECK(rp::closest_hit(test::down_from(middle.x, middle.y, 1), bvh).value().primitive ==
                  primitive);
        }
        REQUIRE(bvh.update(mesh, std::array{first + 3}));
    }
}

TEST_CASE("Separate quads fill most of their leaves") {
    test::Random random(40);
    support::Model cards;
    while (cards.triangle_count() < 8000) {
        cards.append(support::quad(random.point<float>(30), random.point<float>(1), random.point<float>(1)));
    }
    CHECK(rp::Bvh<float>::build(cards.view())->memory_bytes() < 51 * cards.triangle_count());
}

TEMPLATE_TEST_CASE("Hostile layouts stay shallow and right", "", float, double) {
    using T = TestType;
    const int layout = GENERATE(0, 1, 2, 3);
    test::Random random(7);
    std::vector<rp::Vec3<T>> positions;
    for (int i = 0; i < 6000; ++i) {
        // Ever smaller towards the origin; nested about one centre; all the same; and one far outlier.
        const double shrunk = std::ldexp(1 + i % 50 / 64.0, 40 - i / 50);
        const std::array<glm::dvec3, 4> centers{glm::dvec3(3 * shrunk), glm::dvec3(0), glm::dvec3(0),
                                                i == 0 ? glm::dvec3(1e30) : random.point(9)};
        const std::array<double, 4> sizes{shrunk, 1.0 + i, 1, i == 0 ? 1e29 : 1};
        for (const glm::dvec3& corner : test::facing_triangle<double>(0)) {
            positions.emplace_back(centers.at(static_cast<std::size_t>(layout)) +
                                   sizes.at(static_cast<std::size_t>(layout)) * corner);
        }
    }
    const rp::MeshView<T> mesh{positions};
    const auto bvh =
        rp::Bvh<T>::build(mesh, {.quality = GENERATE(rp::BuildQuality::standard, rp::BuildQuality::fast)});
    CHECK(test::depth_of(detail_tree(*bvh).nodes) <= rp::detail::max_tree_depth);
    for (int round = 0; round < 20; ++round) {
        const auto [a, b, c] = *mesh.triangle(1 + random.below(4000));
        const rp::Vec3<T> up(0, 0, glm::distance(a, b));
        const rp::Ray<T> ray{(a + b + c) / T(3) + up, -up};
        const auto all = rp::all_hits(ray, *bvh);
        REQUIRE(!all.empty());
        REQUIRE(test::same_hits(all, rp::all_hits(ray, mesh)));
    }
}

TEST_CASE("No split is deeper than a tree may be, even where each one only peels off a few boxes") {
    namespace detail = rp::detail;
    // Along each axis the points are ever closer to the origin, through nearly all the range of a float.
    detail::Buffer<detail::BuildItem> items;
    for (std::uint32_t i = 0; i < 600; ++i) {
        glm::vec3 at(0);
        at[static_cast<int>(i % 3)] =
            std::ldexp(i % 6 < 3 ? 1.0F : -1.0F, 48 - static_cast<int>(i / 6) * 3 / 2);
        items.push_back(detail::BuildItem::create<float>({at, at}, glm::vec3(0), i));
    }
    detail::SahSplitter splitter(1);
    const auto depth_of = [&](const detail::SahSplitter::Group& group, const auto& self) -> unsigned {
        if (group.items.size() == 1) {
            return 0;
        }
        const auto parts = splitter.split(group);
        return 1 + std::max(self(parts[0], self), self(parts[1], self));
    };
    CHECK(depth_of({items}, depth_of) <= detail::max_tree_depth);
}

TEST_CASE("The tree is the same in whatever order its tasks run") {
    test::Random random(36);
    support::Model model = support::pebble(5);
    model.append(test::tangle(random, 3000));
    model.positions[77].x = test::nan();
    const auto quality = GENERATE(rp::BuildQuality::standard, rp::BuildQuality::fast);
    std::size_t tasks_run = 0;
    const auto backwards = [&](rp::TaskView tasks) {
        for (std::size_t index = tasks.size(); index-- > 0; ++tasks_run) {
            tasks.run(index);
        }
    };
    const auto in_order = rp::Bvh<float>::build(model.view(), {.quality = quality});
    CHECK(test::same_tree(*in_order, *rp::Bvh<float>::build(model.view(), {quality, backwards})));
    CHECK(tasks_run > 50);
    CHECK_FALSE(test::same_tree(*in_order, *rp::Bvh<float>::build(support::pebble(5).view())));

    for (int round = 0; round < 200; ++round) {
        const auto ray = random.ray<float>(3, 1);
        REQUIRE(test::same_hits(rp::all_hits(ray, *in_order), rp::all_hits(ray, model.view())));
    }
    model.indices[30'001] = 1'000'000;
    CHECK(test::fails(rp::Bvh<float>::build(model.view(), {quality, backwards}), rp::ErrorCode::out_of_range,
                      "triangle 10000"));
}

TEST_CASE("One far triangle does not spoil the grouping of the rest") {
    const support::Model model = support::pebble(4);
    std::vector<glm::dvec3> positions;
    for (std::size_t triangle = 0; triangle < 2048; ++triangle) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
            // Out of order, so that only their positions can group them.
            positions.push_back(
                glm::dvec3(model.positions[model.indices[triangle * 771 % 2048 * 3 + corner]]) + 4e9);
        }
    }
    const std::size_t bytes = rp::Bvh<double>::build(rp::MeshView<double>{positions})->memory_bytes();
    std::fill_n(positions.begin(), 3, glm::dvec3(0));
    CHECK(rp::Bvh<double>::build(rp::MeshView<double>{positions})->memory_bytes() < bytes * 11 / 10);
}

TEST_CASE("A Bvh that has been moved from is empty, and refuses a refit") {
    const support::Model model = support::pebble(1);
    auto bvh = rp::Bvh<float>::build(model.view());
    const rp::Bvh<float> taken = std::move(*bvh);
    CHECK(taken.triangle_count() == 32);
    CHECK(test::fails(bvh->refit(model.view()), rp::ErrorCode::invalid_argument, "the tree has 0"));
}
