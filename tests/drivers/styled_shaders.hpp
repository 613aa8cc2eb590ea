// The shaders that draw every style. Their numbered modes follow the order of the enumerations.
#pragma once

namespace styled {

inline constexpr const char* vertex_source = R"(#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 segment_end;

uniform mat4 model, view, projection;
uniform vec2 viewport_size, guard_band_scale;
uniform vec4 sections[2];
uniform int topology, billboard, point_units;
uniform float pixels_per_unit, point_size, line_width;

layout(xfb_offset = 0) out vec4 clip;
layout(xfb_offset = 16) out vec2 uv;
layout(xfb_offset = 24) out vec2 clip_distances;
layout(xfb_offset = 32) out float size;
out float gl_ClipDistance[2];

const int lines = 1;
const int none = 0, screen = 1, eye = 2, axial_screen = 3, axial_eye = 4;
const int world_units = 1;

float pixel_size(vec4 world) {
    vec2 sides = 2 * (projection * view * world).w / (vec2(projection[0][0], projection[1][1]) * viewport_size);
    return max(sides.x, sides.y);
}

mat3 billboard_axes() {
    mat4 camera = inverse(view);
    // The eye of an orthographic view is infinitely far back.
    bool faces_eye = (billboard == eye || billboard == axial_eye) && projection[3][3] == 0;
    bool is_axial = billboard == axial_screen || billboard == axial_eye;
    vec3 z = normalize(faces_eye ? camera[3].xyz - model[3].xyz : camera[2].xyz);
    vec3 y = normalize(is_axial ? model[1].xyz : camera[1].xyz);
    vec3 x = normalize(cross(y, z));
    return is_axial ? mat3(x, y, cross(x, y)) : mat3(x, cross(z, x), z);
}

vec4 to_world(vec3 local) {
    vec3 scale = vec3(length(model[0].xyz), length(model[1].xyz), length(model[2].xyz));
    vec3 offset = billboard == none ? mat3(model) * local : billboard_axes() * (scale * local);
    if (pixels_per_unit > 0) {
        offset *= pixels_per_unit * max(pixel_size(model[3]), 0);
    }
    return vec4(model[3].xyz + offset, 1);
}

// A segment is trimmed to the near plane first, since an end that is behind the eye has no place on the screen.
void widen_segment(inout vec4 world) {
    vec4 world_end = to_world(segment_end);
    vec4 a = projection * view * world;
    vec4 b = projection * view * world_end;
    float crossing = (a.z + a.w) / (a.z + a.w - b.z - b.w);
    vec2 kept = vec2(a.z < -a.w ? crossing : 0, b.z < -b.w ? crossing : 1);
    vec4 first = mix(a, b, kept.x);
    vec4 last = mix(a, b, kept.y);
    vec2 along = normalize((last.xy / last.w - first.xy / first.w) * viewport_size);

    const ivec2 corners[6] = {{0, -1}, {1, -1}, {1, 1}, {0, -1}, {1, 1}, {0, 1}};
    ivec2 corner = corners[gl_VertexID % 6];
    world = mix(world, world_end, kept[corner.x]);
    uv = mix(position.xy, segment_end.xy, kept[corner.x]);
    clip = corner.x == 0 ? first : last;
    clip.xy += corner.y * vec2(-along.y, along.x) * line_width / viewport_size * clip.w;
}

void main() {
    vec4 world = to_world(position);
    clip = projection * view * world;
    uv = position.xy;
    if (topology == lines) {
        widen_segment(world);
    }
    size = point_units == world_units ? point_size / pixel_size(world) : point_size;
    clip_distances = vec2(dot(sections[0], world), dot(sections[1], world));
    gl_Position = vec4(clip.xy * guard_band_scale, clip.zw);
    gl_PointSize = size;
    gl_ClipDistance[0] = clip_distances.x;
    gl_ClipDistance[1] = clip_distances.y;
}
)";

/// It follows a version line, and a definition of `LOG_DEPTH` if the depth is logarithmic.
inline constexpr const char* fragment_source = R"(
in vec2 uv;
uniform int id, is_cap, topology, has_mask, point_shape;
uniform vec3 log_depth;  // The far distance, the scale and the offset.
out uvec4 texel;

const int lines = 1, points = 2;
const int round_shape = 1;

bool is_opaque(vec2 place) {
    return distance(fract(place), vec2(0.35, 0.6)) > 0.27;
}

void main() {
    if (topology == points && point_shape == round_shape && distance(gl_PointCoord, vec2(0.5)) > 0.5) {
        discard;
    }
    if (has_mask != 0 && !is_opaque(topology == points ? gl_PointCoord : uv)) {
        discard;
    }
    float depth = gl_FragCoord.z;
#ifdef LOG_DEPTH
    depth = log2(log_depth.y * (1 / gl_FragCoord.w - log_depth.z) + 1) /
            log2(log_depth.y * (log_depth.x - log_depth.z) + 1);
    gl_FragDepth = depth;
#endif
    texel = uvec4(id, topology == lines ? gl_PrimitiveID / 2 : gl_PrimitiveID, is_cap, floatBitsToUint(depth));
}
)";

}  // namespace styled
