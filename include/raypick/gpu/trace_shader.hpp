// The compute shader that traces a buffer of rays through an exported scene. It follows
// detail/tree/wide_slabs.hpp and detail/math/watertight.hpp, and reads the layouts of
// detail/gpu/export_impl.hpp.
#pragma once

#include <cstdint>

namespace raypick {

/// The number of rays in one work group.
inline constexpr std::uint32_t trace_group_size = 64;

/// The shader's GLSL source. OpenGL 4.3 takes it as it is, and Vulkan once it is compiled to SPIR-V. Storage
/// buffers 0 to 3 are the geometry, the objects, the rays and the hits. It traces as many rays as its ray
/// buffer holds.
inline constexpr const char* glsl_trace_shader = R"(#version 430
layout(local_size_x = 64) in;

struct Ray { vec3 origin; float t_min; vec3 direction; float t_max; uint layers; uint cull; };
struct Hit { vec3 normal; float t; vec2 barycentric; uint id; uint primitive; uint front_facing; };

layout(std430, binding = 0) readonly buffer Geometry { uint geometry[]; };
layout(std430, binding = 1) readonly buffer Objects { uint objects[]; };
layout(std430, binding = 2) readonly buffer Rays { Ray rays[]; };
layout(std430, binding = 3) writeonly buffer Hits { Hit hits[]; };

// These are the sizes of the records and the offsets of their members, in 32-bit words. A row has 16 lanes.
const uint row_words = 16u;
const uint node_words = 128u, node_children = 96u, node_used = 112u;
const uint leaf_words = 64u, leaf_corners = 48u, leaf_numbers = 54u, leaf_number_bits = 312u;
const uint object_words = 16u, object_translation = 9u, object_nodes = 12u, object_leaves = 13u;
const uint object_layers = 14u, object_tag = 15u;

const uint leaf_bit = 0x80000000u, all_children = 0xFFFFu, cull_back = 1u, cull_front = 2u;
const int max_depth = 80;
const float epsilon = 1.1920929e-7, tiny = 1.17549435e-38, unbounded = 3.4028234e38;

// Boxes are widened by this many rounding errors of the ray's origin, so that the slab test never rejects a
// hit.
const float margin_steps = 24.0;
// A ray parallel to a slab is tilted by epsilon over this, far less than the margin, to avoid dividing by
// zero.
const float tilt_divisor = 64.0;

Ray ray;
Hit best;

uint load_word(bool of_objects, uint at) { return of_objects ? objects[at] : geometry[at]; }
vec3 load_vec3(bool of_objects, uint at, uint stride) {
    return uintBitsToFloat(uvec3(load_word(of_objects, at), load_word(of_objects, at + stride),
                                 load_word(of_objects, at + 2u * stride)));
}
float max_component(vec3 v) { return max(v.x, max(v.y, v.z)); }
bool is_finite(float x) { return (floatBitsToUint(x) & 0x7F800000u) != 0x7F800000u; }

struct Slabs { vec3 origin; vec3 inverse_direction; vec3 slack; };

Slabs slabs_for(vec3 origin, vec3 direction) {
    vec3 inverse_size =
        1.0 / max(abs(direction), max(max_component(abs(direction)) * epsilon / tilt_divisor, tiny));
    vec3 inverse_direction = mix(inverse_size, -inverse_size, lessThan(direction, vec3(0.0)));
    return Slabs(origin, inverse_direction,
                 margin_steps * epsilon * max_component(abs(origin)) * inverse_size);
}

// A stack entry is a node's index and a mask of its children that are still to visit. This removes from the
// mask the children that the ray misses, then takes the nearest one left. It returns false if there is none.
bool take_nearest(bool of_objects, uint nodes, Slabs slabs, inout uvec2 entry, out uint child) {
    uint node = nodes + entry.x * node_words;
    int nearest = -1;
    float least = unbounded;
    for (uint slots = entry.y & load_word(of_objects, node + node_used); slots != 0u; slots &= slots - 1u) {
        int slot = findLSB(slots);
        uint planes = node + uint(slot);
        vec3 a = (load_vec3(of_objects, planes, 2u * row_words) - slabs.origin) * slabs.inverse_direction;
        vec3 b = (load_vec3(of_objects, planes + row_words, 2u * row_words) - slabs.origin) *
                 slabs.inverse_direction;
        float enter = max(max_component(min(a, b) - slabs.slack), ray.t_min);
        if (enter > min(-max_component(-max(a, b) - slabs.slack), best.t)) {
            entry.y &= ~(1u << slot);
        } else if (nearest < 0 || enter < least) {
            nearest = slot;
            least = enter;
        }
    }
    if (nearest < 0) return false;
    entry.y &= ~(1u << nearest);
    child = load_word(of_objects, node + node_children + uint(nearest));
    return true;
}

// The ray in an object's space, with its axes permuted so that it runs mostly along z.
struct Shear { ivec3 axes; vec3 origin; vec2 slope; float dz; };

// `precise` forbids fused operations, so a vertex rounds the same in every triangle, and an edge function the
// same from both sides.
vec3 sheared(Shear shear, vec3 point) {
    precise vec3 p = vec3(point[shear.axes.x], point[shear.axes.y], point[shear.axes.z]) - shear.origin;
    precise vec2 xy = p.xy - shear.slope * p.z;
    return vec3(xy, p.z);
}

// Returns a * b - product exactly, where `product` is a * b rounded (Dekker 1971).
// Each half of a float has 12 bits, so the halves multiply exactly.
// GLSL's fma() cannot do this, since it need not be fused.
vec3 product_error(vec3 a, vec3 b, vec3 product) {
    const uint high_half = 0xFFFFF000u;
    vec3 a_high = uintBitsToFloat(floatBitsToUint(a) & high_half);
    vec3 b_high = uintBitsToFloat(floatBitsToUint(b) & high_half);
    precise vec3 a_low = a - a_high, b_low = b - b_high;
    precise vec3 error = ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low;
    return error;
}

vec3 corner(uint leaf, uint row, uint lane) {
    uint vertex =
        bitfieldExtract(geometry[leaf + leaf_corners + 2u * row + lane / 8u], int(4u * (lane % 8u)), 4);
    return load_vec3(false, leaf + vertex, row_words);
}

uint triangle_count(uint leaf) { return geometry[leaf + leaf_words - 1u] >> (leaf_number_bits % 32u); }

// The triangles of a leaf share its bits for primitive numbers equally, so a number may span two words.
uint primitive_of(uint leaf, uint lane) {
    uint width = min(32u, leaf_number_bits / triangle_count(leaf));
    uint word = leaf + leaf_numbers + lane * width / 32u, offset = lane * width % 32u;
    uint low_width = min(width, 32u - offset);
    uint low = bitfieldExtract(geometry[word], int(offset), int(low_width));
    if (low_width == width) return low;
    return low | bitfieldExtract(geometry[word + 1u], 0, int(width - low_width)) << low_width;
}

void test_triangle(uint leaf, uint lane, Shear shear, uint tag, mat3 to_local) {
    vec3 a = corner(leaf, 0u, lane), b = corner(leaf, 1u, lane), c = corner(leaf, 2u, lane);
    vec3 p = sheared(shear, a), q = sheared(shear, b), r = sheared(shear, c);
    vec3 from_x = vec3(q.x, r.x, p.x), from_y = vec3(q.y, r.y, p.y), to_x = from_x.yzx, to_y = from_y.yzx;
    precise vec3 left = from_x * to_y, right = from_y * to_x;
    precise vec3 weights = left - right;
    // Rounding may turn a weight to zero, but cannot change its sign, so mixed signs are already a miss.
    if (any(lessThan(weights, vec3(0.0))) && any(greaterThan(weights, vec3(0.0)))) return;
    // For a ray in the triangle's plane the products cancel, and what was rounded off them is all that is left.
    weights += product_error(from_x, to_y, left) - product_error(from_y, to_x, right);
    // A zero counts as inside for both triangles of an edge, so rounding can only widen them.
    if (any(lessThan(weights, vec3(0.0))) == any(greaterThan(weights, vec3(0.0)))) return;
    float sum = weights.x + weights.y + weights.z;
    weights /= sum;
    float t = dot(weights, vec3(p.z, q.z, r.z)) / shear.dz;
    uint id = tag >> 3, own_cull = bitfieldExtract(tag, 1, 2);
    uint cull = own_cull != 0u ? own_cull - 1u : ray.cull;
    float winding = (tag & 1u) == 0u ? 1.0 : -1.0;
    bool front = ((sum > 0.0) == (shear.dz < 0.0)) == (winding > 0.0);
    uint primitive = primitive_of(leaf, lane);
    bool wins_tie = best.id == 0u || id < best.id || (id == best.id && primitive < best.primitive);
    if (!is_finite(t) || t < ray.t_min || t > best.t || (t == best.t && !wins_tie) ||
        cull == (front ? cull_front : cull_back)) return;

    precise vec3 normal = (b - a).yzx * (c - a).zxy - (b - a).zxy * (c - a).yzx;
    if (max_component(abs(normal)) < tiny) return;
    normal = (winding / max_component(abs(normal)) * normal) * to_local;
    best = Hit(normalize(normal / max_component(abs(normal))), t, weights.yz, id, primitive, uint(front));
}

void trace_object(uint object) {
    if ((objects[object + object_layers] & ray.layers) == 0u) return;
    mat3 to_local = mat3(load_vec3(true, object, 1u), load_vec3(true, object + 3u, 1u),
                         load_vec3(true, object + 6u, 1u));
    vec3 origin = to_local * (ray.origin - load_vec3(true, object + object_translation, 1u));
    vec3 direction = to_local * ray.direction;
    uint nodes = objects[object + object_nodes], leaves = objects[object + object_leaves];
    uint tag = objects[object + object_tag];

    vec3 magnitude = abs(direction);
    int z = magnitude.z > max(magnitude.x, magnitude.y) ? 2 : int(magnitude.y > magnitude.x);
    ivec3 axes = ivec3((z + 1) % 3, (z + 2) % 3, z);
    Shear shear = Shear(axes, vec3(origin[axes.x], origin[axes.y], origin[z]),
                        vec2(direction[axes.x], direction[axes.y]) / direction[z], direction[z]);
    Slabs slabs = slabs_for(origin, direction);

    uvec2 stack[max_depth];
    stack[0] = uvec2(0u, all_children);
    for (int depth = 0; depth >= 0;) {
        uint child;
        if (!take_nearest(false, nodes, slabs, stack[depth], child)) {
            --depth;
        } else if (child < leaf_bit) {
            stack[++depth] = uvec2(child, all_children);
        } else {
            uint leaf = leaves + (child - leaf_bit) * leaf_words;
            for (int lane = int(triangle_count(leaf)) - 1; lane >= 0; --lane) {
                test_triangle(leaf, uint(lane), shear, tag, to_local);
            }
        }
    }
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= uint(rays.length())) return;
    ray = rays[index];
    best = Hit(vec3(0.0), min(ray.t_max, unbounded), vec2(0.0), 0u, 0u, 0u);

    // The first word of the objects buffer says where the objects' records start. Their BVH starts after a
    // header that is as long as one node.
    Slabs slabs = slabs_for(ray.origin, ray.direction);
    bool is_valid = is_finite(dot(abs(ray.origin) + abs(ray.direction), vec3(1.0))) &&
                    max_component(abs(ray.direction)) >= tiny && ray.t_min <= ray.t_max;
    uvec2 stack[max_depth];
    stack[0] = uvec2(0u, all_children);
    for (int depth = is_valid ? 0 : -1; depth >= 0;) {
        uint child;
        if (!take_nearest(true, node_words, slabs, stack[depth], child)) {
            --depth;
        } else if (child < leaf_bit) {
            stack[++depth] = uvec2(child, all_children);
        } else {
            trace_object(objects[0] + (child - leaf_bit) * object_words);
        }
    }
    if (best.id == 0u) best.t = 0.0;
    hits[index] = best;
}
)";

}  // namespace raypick
