// Names the mistakes that explain a wrong pick, by trying every small set of them against what the user saw.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <raypick/detail/camera/entry_points.hpp>
#include <raypick/view/camera.hpp>
#include <raypick/view/mistakes.hpp>

namespace raypick {

/// The most observations that `diagnose` takes. A handful is enough.
inline constexpr std::size_t max_observations = 256;

/// A world point, and where the cursor is when it points at it.
struct Observation {
    glm::dvec3 world{0};
    WindowPoint cursor = {};
    std::optional<double> depth = {};  ///< The value in the depth buffer there, if you know it.
};

struct DiagnoseOptions {
    double tolerance = 0.5;  ///< How far off an observation may be, in framebuffer pixels on each axis.
    double depth_tolerance = 1e-3;  ///< How far off an observation's depth-buffer value may be.
};

/// A set of mistakes that explains the observations, and its correction.
template <Scalar T>
struct Suggestion {
    std::vector<Mistake> mistakes;
    std::string code;  ///< C++ code to paste before `Camera::create(view, projection, screen)`.
    double error = 0;  ///< The largest error that remains after the correction, in framebuffer pixels.
    // These are the corrected arguments, as `code` leaves them.
    Mat4<T> view{1};
    Mat4<T> projection{1};
    Screen screen;
};

enum class Verdict {
    correct,      ///< The set-up already explains the observations.
    explained,    ///< Exactly one suggestion explains them.
    ambiguous,    ///< The points are too few or too symmetric to tell the suggestions apart.
    unexplained,  ///< No set of up to three mistakes fits. Check the model matrix and the observations.
};

template <Scalar T>
struct Diagnosis {
    Verdict verdict = Verdict::unexplained;
    /// The largest error before any correction, in framebuffer pixels. It is empty if a point is behind the
    /// eye.
    std::optional<double> error = {};
    /// Every smallest set of corrections that explains the observations, with the best first.
    std::vector<Suggestion<T>> suggestions = {};
};

/// Finds the mistakes in a camera's set-up. It takes what you pass to `Camera<T, Policy>::create`, even if
/// that fails, and a few observations spread over the view. Fails if there are no observations or too many,
/// if anything is not finite, or if the screen is empty.
template <VectorPolicy Policy = ColumnVectors, Scalar T>
[[nodiscard]] Result<Diagnosis<T>> diagnose(const Mat4<T>& view, const Mat4<T>& projection,
                                            const Screen& screen, std::span<const Observation> observations,
                                            const DiagnoseOptions& options = {}) {
    return detail::DiagnosisQuery<T, Policy>::run(view, projection, screen, observations, options);
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/camera/diagnose_impl.hpp>
#endif
