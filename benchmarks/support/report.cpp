#include <cmath>
#include <cstdio>
#include <fstream>
#include <limits>
#include <numeric>
#include <vector>

#include "support/report.hpp"

namespace bench {
namespace {

constexpr double no_limit = std::numeric_limits<double>::infinity();

struct Target {
    double mean;  ///< The most that the geometric mean may be.
    double each = no_limit;
};

const std::map<std::string, Target> targets{
    {"ray_scattered ratio", {0.6, 0.9}},
    {"ray_hover ratio", {0.68, 0.9}},
    {"ray_in_fast_tree ratio", {1}},
    {"no_tree_against_glm ratio", {1}},
    {"batch_rows ratio", {0.8, 1}},
    {"batch_tiles ratio", {0.8, 1}},
    {"batch_middle_rows ratio", {0.8, 1}},
    {"batch_middle_tiles ratio", {0.8, 1}},
    {"build ratio", {0.3}},
    {"build_fast ratio", {0.8}},
    {"build_two_threads ratio", {1 / 1.6}},
    {"build_growth ratio", {1.5}},
    {"build bytes", {25}},
    {"build quads_bytes", {45}},
    {"build peak_bytes", {100}},
    {"compile_pick ratio", {13}},
    {"compile_pick_separate ratio", {4}},
    {"compile_camera ratio", {2}},
    {"refit_whole ratio", {1}},
    {"refit_stroke_of_1000 ratio", {0.01}},
    {"crowd_pose_and_hover ratio", {1.0 / 50}},
    {"crowd_pose_and_hover memory_ratio", {0.1}},
    {"update_of_200 ratio", {1.0 / 300, 1.0 / 300}},
    {"ray_after_updates ratio", {1.25, 1.25}},
    {"cloud_build ratio", {0.5, 0.5}},
    {"cloud_build bytes", {20, 20}},
    {"scene_move_one ratio", {0.001}},
    {"scene_move_all ratio", {1, 1}},
    {"scene_ray ratio", {0.75}},
    {"scene_ray_among_cables ratio", {0.5}},
    {"scene_move_1m_over_100k ratio", {3}},
    {"cliff_ground ratio", {1.5}},
    {"cliff_ignore ratio", {1.5}},
    {"cliff_slowest_add ratio", {4}},
    {"cliff_worst_frame ratio", {3, 3}},
    {"cliff_memory bytes", {400}},
    {"grid_against_half_steps ratio", {0.2}},
    {"heightfield_ray ratio", {0.8}},
    {"heightfield_ray extra_bytes", {2}},
    {"lasso_faces_through ratio", {0.1}},
    {"lasso_visible_faces ratio", {0.5}},
    {"lasso_visible_objects ratio", {1, 1}},
    {"scan_lasso ratio", {0.5, 0.5}},
    {"scan_click ratio", {0.001, 0.001}},
    {"screen_objects ratio", {0.1, 0.25}},
    {"screen_box_objects ratio", {0.6, 0.6}},
    {"screen_faces ratio", {0.6, 0.6}},
    {"screen_vertices ratio", {0.6, 0.6}},
    {"screen_edges ratio", {0.6, 0.6}},
    {"screen_draw_ids ratio", {0.6, 0.6}},
    {"screen_pick p95_ratio", {4, 4}},
    {"screen_pick worst_ratio", {20, 20}},
    {"screen_snap p95_ratio", {4, 4}},
    {"screen_snap worst_ratio", {20, 20}},
    {"screen_dab_objects ratio", {0.1, 0.1}},
    {"screen_dab_faces ratio", {0.1, 0.1}},
    {"screen_dab_vertices ratio", {0.1, 0.1}},
    {"screen_dab_edges ratio", {0.1, 0.1}},
    {"by_face_faces ratio", {0.6, 0.6}},
    {"by_face_enclosed ratio", {0.6, 0.6}},
    {"by_face_edges ratio", {0.6, 0.6}},
    {"by_face_snap p95_ratio", {4, 4}},
    {"by_face_snap worst_ratio", {20, 20}},
    {"by_face_dab_faces ratio", {0.1, 0.1}},
    {"by_face_dab_edges ratio", {0.1, 0.1}},
};

const std::vector<std::pair<const char*, const char*>> charted{
    {"ray_scattered", "One ray, scattered"},
    {"ray_hover", "One ray, hover"},
    {"ray_scattered_not_robust", "One ray, Embree not robust"},
    {"ray_in_fast_tree", "One ray, fast trees"},
    {"batch_tiles", "Batch, a frame in tiles"},
    {"batch_rows", "Batch, a frame in rows"},
    {"batch_middle_tiles", "Batch, its middle in tiles"},
    {"batch_middle_rows", "Batch, its middle in rows"},
    {"build", "Build"},
    {"build_fast", "Fast build"},
    {"refit_whole", "Refit"},
    {"scene_ray", "One ray, 100,000 objects"},
    {"scene_ray_among_cables", "One ray, among cables"},
    {"scene_move_all", "Move 100,000 objects"},
    {"heightfield_ray", "One ray, heightfield"},
};

/// The forms of one source, which are named "source:form", share one vote.
double geometric_mean(const Figures::mapped_type& values) {
    std::map<std::string, std::vector<double>> logs_by_source;
    for (const auto& [value, subject] : values) {
        logs_by_source[subject.substr(0, subject.find(':'))].push_back(std::log(value));
    }
    double sum = 0;
    for (const auto& [source, logs] : logs_by_source) {
        sum += std::reduce(logs.begin(), logs.end()) / static_cast<double>(logs.size());
    }
    return std::exp(sum / static_cast<double>(logs_by_source.size()));
}

}  // namespace

void print_summary(const Figures& figures) {
    std::printf("\n%-42s %8s   %-29s %-29s %s\n", "A ratio is raypick's time over the peer's", "geomean",
                "least", "greatest", "mean   each");
    for (const auto& [work, values] : figures) {
        const auto& [least, least_subject] = *values.begin();
        const auto& [most, most_subject] = *values.rbegin();
        const double mean = geometric_mean(values);
        std::printf("%-42s %8.3g   %-8.3g %-20s %-8.3g %-20s", work.c_str(), mean, least,
                    least_subject.c_str(), most, most_subject.c_str());
        if (const auto target = targets.find(work); target != targets.end()) {
            std::printf(" %-6.3g %-5.3g %s", target->second.mean, target->second.each,
                        mean <= target->second.mean && most <= target->second.each ? "met" : "MISSED");
        }
        std::printf("\n");
    }
}

void write_chart(const Figures& figures, const std::string& path) {
    std::ofstream out;
    out.exceptions(std::ios::failbit);
    out.open(path);
    const auto x_of = [](double ratio) { return std::lround(200 + 300 * std::min(ratio, 1.8)); };
    const std::size_t bottom = 62 + 26 * charted.size();
    out << "<svg xmlns='http://www.w3.org/2000/svg' width='760' height='" << bottom + 30
        << "' font-family='sans-serif' font-size='13'>\n"
        << "<rect width='100%' height='100%' fill='white'/>\n"
        << "<text x='12' y='22' font-weight='bold'>raypick's time over Embree's. Left of 1 is "
           "faster.</text>\n"
        << "<text x='12' y='40' fill='#555'>A dot is one model or case, a bar is their geometric mean, and "
           "orange is a loss.</text>\n";
    for (int quarter = 0; quarter <= 7; ++quarter) {
        const long x = x_of(quarter / 4.0);
        out << "<path d='M" << x << " 54V" << bottom << "' stroke='" << (quarter == 4 ? "black" : "#ddd")
            << "'/>"
            << "<text x='" << x << "' y='" << bottom + 18 << "' text-anchor='middle'>" << quarter / 4.0
            << "</text>\n";
    }
    std::size_t y = 46;
    for (const auto& [work, label] : charted) {
        y += 26;
        const auto row = figures.find(work + std::string(" ratio"));
        if (row == figures.end()) {
            continue;
        }
        out << "<text x='190' y='" << y + 4 << "' text-anchor='end'>" << label << "</text>";
        for (const auto& [ratio, subject] : row->second) {
            out << "<circle cx='" << x_of(ratio) << "' cy='" << y << "' r='5' opacity='0.55' fill='"
                << (ratio > 1 ? "#d95f02" : "#1f6fc5") << "'/>";
        }
        out << "<path d='M" << x_of(geometric_mean(row->second)) << ' ' << y - 10
            << "v20' stroke='black' stroke-width='2.5'/>\n";
    }
    out << "</svg>\n";
}

}  // namespace bench
