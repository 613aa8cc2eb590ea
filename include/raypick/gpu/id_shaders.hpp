// Functions for a fragment shader that write an IdTexel to an attachment of four 32-bit unsigned integers.
// Depth goes in the same texel because several APIs cannot copy part of a depth buffer.
#pragma once

namespace raypick {

/// GLSL source to paste after `#version`, which must be at least 150 or 300 es. Write
/// `raypick_id_texel(id, uint(gl_PrimitiveID))` to the attachment. On OpenGL ES it makes the shader's
/// integers `highp`, since they may otherwise have only 16 bits.
inline constexpr const char* glsl_id_texel = R"(
#ifdef GL_ES
precision highp int;
#endif
uvec4 raypick_id_texel(uint id, uint primitive) {
#if defined(GL_ES) || __VERSION__ >= 330
    uint depth = floatBitsToUint(gl_FragCoord.z);
#else
    // There is no floatBitsToUint, so the depth is doubled, which is exact, until only its fraction is left.
    float scaled = gl_FragCoord.z;
    uint exponent = 127u;
    for (; scaled < 1.0 && exponent > 0u; --exponent) scaled *= 2.0;
    uint depth = exponent == 0u ? 0u : (exponent << 23) | uint((scaled - 1.0) * 8388608.0);
#endif
    return uvec4(id, primitive, depth, 0u);
}
)";

/// The same function in HLSL. Pass it the shader's `SV_PrimitiveID` and `SV_Position`.
inline constexpr const char* hlsl_id_texel = R"(
uint4 raypick_id_texel(uint id, uint primitive, float4 position) {
    return uint4(id, primitive, asuint(position.z), 0u);
}
)";

/// The same function in WGSL. Pass it the fragment's `@builtin(position)`.
inline constexpr const char* wgsl_id_texel = R"(
fn raypick_id_texel(id: u32, primitive: u32, position: vec4<f32>) -> vec4<u32> {
    return vec4<u32>(id, primitive, bitcast<u32>(position.z), 0u);
}
)";

}  // namespace raypick
