// Functions for a fragment shader that write an IdTexel to an attachment of four 32-bit unsigned integers.
// Depth goes in the same texel because several APIs cannot copy part of a depth buffer.
#pragma once

namespace raypick {

/// GLSL source to paste after `#version`. Write `raypick_id_texel(id, uint(gl_PrimitiveID))` to the
/// attachment.
inline constexpr const char* glsl_id_texel = R"(
uvec4 raypick_id_texel(uint id, uint primitive) {
    return uvec4(id, primitive, floatBitsToUint(gl_FragCoord.z), 0u);
}
)";

/// The same function in HLSL. Pass it the shader's `SV_PrimitiveID` and `SV_Position`.
inline constexpr const char* hlsl_id_texel = R"(
uint4 raypick_id_texel(uint id, uint primitive, float4 position) {
    return uint4(id, primitive, asuint(position.z), 0u);
}
)";

}  // namespace raypick
