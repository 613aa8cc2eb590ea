// Draws the scene with WebGL 2. It knows nothing of raypick, so a highlight under the cursor shows that the two agree.
'use strict';

const vertexShader = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 color;
layout(location = 2) in float isSelected;
uniform mat4 matrix;
uniform int hovered;
uniform bool yPointsDown, clipsAtZero;
out vec3 world, weights;
flat out vec4 paint;  // The fourth number is how much of it the light leaves alone.
void main() {
    gl_Position = matrix * vec4(position, 1);
    // These two lines turn another API's clip space into WebGL's.
    if (yPointsDown) gl_Position.y = -gl_Position.y;
    if (clipsAtZero) gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;
    world = position;
    weights = vec3(equal(ivec3(gl_VertexID % 3), ivec3(0, 1, 2)));
    paint = isSelected > 0.0 ? vec4(1, 0.42, 0.25, 0.4) : vec4(color, 0);
    if (gl_VertexID / 3 == hovered) paint = vec4(1, 0.76, 0.2, 1);
}`;

const fragmentShader = `#version 300 es
precision highp float;
in vec3 world, weights;
flat in vec4 paint;
out vec4 pixel;
void main() {
    vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
    float light = 0.62 + 0.38 * dot(normal, normalize(vec3(0.3, 0.9, 0.6)));
    vec3 fromSides = weights / fwidth(weights);
    float wire = mix(0.78, 1.0, smoothstep(0.0, 1.0, min(fromSides.x, min(fromSides.y, fromSides.z))));
    pixel = vec4(paint.rgb * mix(light * wire, 1.0, paint.a), 1);
}`;

class Renderer {
  /** `onRestored` is called when the browser has given back a context that it took away. */
  constructor(canvas, bodies, { antialias, onRestored }) {
    this.gl = canvas.getContext('webgl2', { antialias });
    if (!this.gl) throw new Error('This page needs WebGL 2, which this browser does not offer.');
    this.bodies = bodies;
    this.count = 0;
    // All triangles are numbered in one run, body after body.
    this.firsts = bodies.map((body) => (this.count += body.corners.length / 3) - body.corners.length / 3);
    this.upload();
    canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
    canvas.addEventListener('webglcontextrestored', () => {
      this.upload();
      onRestored();
    });
  }

  upload() {
    const { gl, bodies } = this;
    this.program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, vertexShader], [gl.FRAGMENT_SHADER, fragmentShader]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    const attributes = [
      [3, bodies.flatMap((body) => body.corners.flat())],
      [3, bodies.flatMap((body) => body.corners.flatMap(() => body.color))],
      [1, 3 * this.count],  // It stays bound, for `select`.
    ];
    attributes.forEach(([size, values], location) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(values), gl.DYNAMIC_DRAW);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
    });
    gl.enable(gl.DEPTH_TEST);
  }

  /** `elements` are pairs of a body and one of its triangles. */
  select(elements) {
    const marks = new Float32Array(3 * this.count);
    for (const [body, triangle] of elements) {
      const first = 3 * (this.firsts[body] + triangle);
      marks.fill(1, first, first + 3);
    }
    this.gl.bufferSubData(this.gl.ARRAY_BUFFER, 0, marks);
  }

  /** `margin` is the pixels to the left of the viewport and below it. */
  draw({ matrix, framebuffer, margin = [0, 0], api = 'opengl', depth = 'standard' }, hit) {
    const { gl } = this;
    const uniform = (name) => gl.getUniformLocation(this.program, name);
    if (gl.canvas.width !== framebuffer[0] || gl.canvas.height !== framebuffer[1]) {
      [gl.canvas.width, gl.canvas.height] = framebuffer;
    }
    const viewport = [...margin, framebuffer[0] - margin[0], framebuffer[1] - margin[1]];
    gl.disable(gl.SCISSOR_TEST);
    gl.clearColor(0.17, 0.2, 0.25, 1);
    gl.clearDepth(depth === 'reversed' ? 0 : 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(...viewport);
    gl.clearColor(0.106, 0.125, 0.16, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.viewport(...viewport);
    gl.depthFunc(depth === 'reversed' ? gl.GREATER : gl.LESS);
    gl.uniformMatrix4fv(uniform('matrix'), false, matrix);
    gl.uniform1i(uniform('yPointsDown'), api === 'vulkan');
    gl.uniform1i(uniform('clipsAtZero'), api !== 'opengl');
    gl.uniform1i(uniform('hovered'), hit ? this.firsts[hit.body] + hit.triangle : -1);
    gl.drawArrays(gl.TRIANGLES, 0, 3 * this.count);
  }
}
