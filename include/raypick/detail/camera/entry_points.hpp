// Declares what `diagnose` calls. The definition is in diagnose_impl.hpp.
#pragma once

#include <span>

#include <raypick/core/fwd.hpp>
#include <raypick/core/result.hpp>
#include <raypick/view/screen.hpp>

namespace raypick::detail {

template <Scalar T, VectorPolicy Policy>
struct DiagnosisQuery {
    static Result<Diagnosis<T>> run(const Mat4<T>& view, const Mat4<T>& projection, const Screen& screen,
                                    std::span<const Observation> observations,
                                    const DiagnoseOptions& options);
};

}  // namespace raypick::detail
