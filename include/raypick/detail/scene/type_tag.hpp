// Tells the types of shapes apart without RTTI, even between shared libraries that hide their symbols.
#pragma once

#include <cstddef>
#include <cstring>
#include <initializer_list>

#include <raypick/detail/compiler.hpp>

namespace raypick::detail {

/// Each executable and shared library has its own.
RAYPICK_HIDDEN inline char module_tag = 0;

struct TypeTag {
    const void* module;
    const char* signature;  ///< That of a function, in which the compiler spells the type.
    std::size_t size;
};

template <class S>
constexpr const char* signature_with() {
#if defined(__GNUC__) || defined(__clang__)
    return __PRETTY_FUNCTION__;
#else
    return __FUNCSIG__;
#endif
}

/// It is not const, so that linkers do not merge the tags of different types.
template <class S>
inline TypeTag type_tag{&module_tag, signature_with<S>(), sizeof(S)};

/// Within one module a type has one tag. Between modules the spelling decides, unless it shows that the type
/// has no name outside its own source file.
inline bool is_same_type(const TypeTag& a, const TypeTag& b) {
    if (&a == &b || a.module == b.module) {
        return &a == &b;
    }
    for (const char* mark : {"anonymous}", "anonymous namespace", "anonymous-namespace", "<lambda", "(lambda",
                             "unnamed ", ")::"}) {
        if (std::strstr(a.signature, mark) != nullptr) {
            return false;
        }
    }
    return a.size == b.size && std::strcmp(a.signature, b.signature) == 0;
}

}  // namespace raypick::detail
