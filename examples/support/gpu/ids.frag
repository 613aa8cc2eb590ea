#version 450
#extension GL_GOOGLE_include_directive : require
#include "id_texel.glsl"

layout(push_constant) uniform Draw { mat4 to_clip; uint id; };
layout(location = 0) out uvec4 texel;

void main() { texel = raypick_id_texel(id, uint(gl_PrimitiveID)); }
