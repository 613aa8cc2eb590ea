#version 450
layout(push_constant) uniform Draw { mat4 to_clip; uint id; };
layout(location = 0) in vec3 position;

void main() { gl_Position = to_clip * vec4(position, 1); }
