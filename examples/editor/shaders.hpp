// The renderer's GLSL. Each source follows a `#version` line.
#pragma once

namespace editor::shaders {

/// Instances are shifted round a circle of `spread` in NDC, which makes an outline.
inline constexpr const char* vertex = R"(
layout(location = 0) in vec3 local_position;
layout(location = 1) in vec3 local_normal;
layout(location = 2) in vec2 local_uv;
uniform mat4 world_to_clip;
uniform mat4 local_to_world;
uniform mat3 normal_to_world;
uniform vec4 section;  // what is kept has a positive dot product with it
uniform vec2 spread;
uniform vec3 light_positions[2];
uniform vec3 light_colors[2];
out vec3 position;
out vec3 normal;
out vec2 uv;
out vec3 lamplight;

void main() {
    position = (local_to_world * vec4(local_position, 1)).xyz;
    normal = normal_to_world * local_normal;
    uv = local_uv;
    lamplight = vec3(0);
    for (int nth = 0; nth < 2; ++nth) {
        vec3 way = light_positions[nth] - position;
        lamplight += light_colors[nth] * light_colors[nth] * 0.8 / (1.0 + dot(way, way));
    }
    gl_ClipDistance[0] = dot(section, vec4(position, 1));
    gl_Position = world_to_clip * vec4(position, 1);
    float angle = float(gl_InstanceID) * radians(60.0);
    gl_Position.xy += spread * vec2(cos(angle), sin(angle)) * gl_Position.w;
}
)";

/// Every fragment shader follows it, so colours, shadows, outlines and IDs all have the same holes.
inline constexpr const char* cut_out = R"(
uniform bool has_picture;
uniform sampler2D picture;
in vec2 uv;

vec3 paint_or_discard() {
    vec4 paint = has_picture ? textureLod(picture, uv, 0.0) : vec4(1);
    if (paint.a < 0.5) discard;
    return paint.rgb;
}
)";

/// It follows `raypick::glsl_id_texel`.
inline constexpr const char* ids = R"(
uniform uint id;
out uvec4 texel;

void main() {
    paint_or_discard();
    texel = raypick_id_texel(id, uint(gl_PrimitiveID));
}
)";

inline constexpr const char* plain = R"(
uniform vec4 color;
out vec4 result;

void main() {
    paint_or_discard();
    result = color;
}
)";

/// `prop` and `ground` follow it. Colours go in and come out in sRGB, taken as a gamma of 2.
inline constexpr const char* lighting = R"(
uniform mat4 world_to_shadow;
uniform sampler2DShadow shadows;
uniform vec3 toward_sun;
in vec3 position;
in vec3 normal;
in vec3 lamplight;
out vec4 result;

vec3 lit(vec3 color, vec3 n, float shine) {
    vec3 in_map = (world_to_shadow * vec4(position + 0.04 * n, 1)).xyz * 0.5 + 0.5;
    float sun = in_map.z > 1.0 ? 1.0 : 0.5 * (textureOffset(shadows, in_map, ivec2(0, 0)) +
                                              textureOffset(shadows, in_map, ivec2(1, 1)));
    vec3 sky = mix(vec3(0.16, 0.14, 0.15), vec3(0.32, 0.38, 0.5), n.y * 0.5 + 0.5);
    vec3 light = sky + lamplight + vec3(0.85, 0.76, 0.6) * sun * max(dot(n, toward_sun), 0.0);
    return sqrt(color * color * light + sun * shine);
}
)";

inline constexpr const char* prop = R"(
uniform vec3 color;
uniform vec3 toward_eye;
uniform float glow;
uniform bool is_light;

void main() {
    vec3 paint = color * paint_or_discard();
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    float shine = 0.25 * pow(max(dot(n, normalize(toward_sun + toward_eye)), 0.0), 40.0);
    result = vec4(mix(is_light ? paint : lit(paint, n, shine), vec3(1), glow), 1);
}
)";

inline constexpr const char* ground = R"(
uniform vec4 brush;  // its centre and radius

// How much of the pixel is on a line where `value` is zero, `width` pixels wide.
float line(float value, float rate, float width) { return clamp(width - abs(value) / max(rate, 1e-6), 0.0, 1.0); }

void main() {
    vec3 n = normalize(normal);
    vec3 grass = mix(vec3(0.47, 0.68, 0.42), vec3(0.68, 0.77, 0.46), smoothstep(0.0, 2.5, position.y));
    vec3 rock = mix(vec3(0.56, 0.48, 0.46), vec3(0.74, 0.67, 0.54), smoothstep(-2.0, 0.5, position.y));
    vec3 color = mix(rock, grass, smoothstep(0.62, 0.78, n.y) * smoothstep(-0.3, -0.12, position.y));

    vec2 grid = position.xz - round(position.xz);
    vec2 rate = fwidth(position.xz);
    color *= 1.0 - 0.07 * max(line(grid.x, rate.x, 1.0), line(grid.y, rate.y, 1.0));
    // A section opens the ground, which has no cap, and shows its inside.
    color = gl_FrontFacing ? lit(color, n, 0.0) : rock * (0.42 - 0.14 * n.y);

    float past_brush = distance(position, brush.xyz) - brush.w;
    float mark = max(line(past_brush, fwidth(past_brush), 1.6), past_brush < 0.0 ? 0.15 : 0.0);
    result = vec4(mix(color, vec3(1), brush.w > 0.0 ? mark : 0.0), 1);
}
)";

}  // namespace editor::shaders
