// What Direct3D 11 and 12 share as an API in the sense of api.hpp, and a way to listen to a COM object.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "drivers/ring_checks.hpp"

namespace test {

template <class Renderer>
struct Direct3DApi {
    using Policy = rp::RowVectors;
    static constexpr rp::Convention convention = rp::direct3d;
    static constexpr Abilities can{};
    std::unique_ptr<Renderer> renderer = start_or_skip<Renderer>();

    /// Every object holds a reference to its device, so the last must be this test's.
    void check_quiet() {
        auto* device = renderer->device;
        CHECK(device->GetDeviceRemovedReason() == 0);
        device->AddRef();
        renderer.reset();
        CHECK(device->Release() == 0);
    }
};

/// Replaces a method of one COM object for as long as it lives.
class ComPatch {
public:
    /// `index` is the method's position in the interface's table, counting from `QueryInterface`. `Method` is
    /// a pointer to a function whose first parameter is the object.
    template <class Method>
    ComPatch(void* object, std::size_t method_count, std::size_t index, Method method) : object_(object) {
        std::memcpy(static_cast<void*>(&original_), object, sizeof(original_));
        std::copy(original_, original_ + method_count, table_.begin());
        table_.at(index) = reinterpret_cast<void*>(method);
        set_table(table_.data());
    }
    ~ComPatch() { set_table(original_); }
    ComPatch(const ComPatch&) = delete;
    ComPatch& operator=(const ComPatch&) = delete;

private:
    void set_table(void** table) const { std::memcpy(object_, static_cast<void*>(&table), sizeof(table)); }

    void* object_;
    void** original_ = nullptr;
    std::array<void*, 128> table_{};
};

}  // namespace test
