// The page's one WebGL context, which draws whichever file is open.
import {bodyShaders, errorColours, floorShaders} from './shaders.js';

const attributeSizes = {point: 3, normal: 3, colour: 4, uv: 2, error: 1};

export class Renderer {
  /** `restored` is called when the context is back after the browser took it away. */
  constructor(canvas, restored) {
    this.canvas = canvas;
    // The picture is kept, so that "Copy image" and printing get it.
    this.gl = canvas.getContext('webgl2', {preserveDrawingBuffer: true, stencil: true});
    if (!this.gl) throw new Error('This browser has no WebGL 2.');
    canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
    canvas.addEventListener('webglcontextrestored', () => {
      this.prepare();
      restored();
    });
    this.prepare();
  }

  prepare() {
    const {gl} = this;
    this.bodyProgram = this.link(bodyShaders);
    this.floorProgram = this.link(floorShaders);
    this.sides = [0, 1].map(() => {
      const array = gl.createVertexArray();
      gl.bindVertexArray(array);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
      const buffers = Object.entries(attributeSizes).map(([name, size]) => {
        const buffer = gl.createBuffer();
        const location = gl.getAttribLocation(this.bodyProgram, name);
        gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
        gl.enableVertexAttribArray(location);
        gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
        return buffer;
      });
      return {array, buffers, body: null};
    });
    this.textures = new Map();
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthFunc(gl.LEQUAL);
    gl.stencilFunc(gl.EQUAL, 0, 255);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.INCR);
  }

  link(sources) {
    const {gl} = this;
    const program = gl.createProgram();
    [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((type, i) => {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, sources[i]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    return program;
  }

  /** Each uniform is an array of one to four numbers. */
  use(program, lens, uniforms) {
    const {gl} = this;
    gl.useProgram(program);
    gl.uniformMatrix3fv(gl.getUniformLocation(program, 'basis'), false, lens.basis.flat());
    gl.uniform3fv(gl.getUniformLocation(program, 'ramp'), errorColours.flat());
    const {eye, focal, depths} = lens;
    for (const [name, value] of Object.entries({eye, focal, depths, ...uniforms})) {
      gl[`uniform${value.length}fv`](gl.getUniformLocation(program, name), value);
    }
  }

  /** Frees the textures of the file that was open. */
  forgetTextures() {
    for (const texture of this.textures.values()) this.gl.deleteTexture(texture);
    this.textures.clear();
  }

  /** A paint without an image gets one white pixel. */
  bindTexture({image, wrapU = 'REPEAT', wrapV = 'REPEAT', nearest}) {
    const {gl} = this;
    const isNew = !this.textures.has(image);
    if (isNew) this.textures.set(image, gl.createTexture());
    gl.bindTexture(gl.TEXTURE_2D, this.textures.get(image));
    if (isNew) {
      const source = image ?? new ImageData(new Uint8ClampedArray(4).fill(255), 1);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
      gl.generateMipmap(gl.TEXTURE_2D);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    }
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl[wrapU]);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl[wrapV]);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, nearest ? gl.NEAREST : gl.LINEAR);
  }

  /** Only a solid body shows its transparency. A ghost or a shadow just lacks the clear parts. */
  drawBody(lens, {side, body}, uniforms, isSolid = false) {
    const {gl} = this;
    const slot = this.sides[side];
    gl.bindVertexArray(slot.array);
    if (slot.body !== body) {
      slot.body = body;
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, body.corners, gl.DYNAMIC_DRAW);
      Object.keys(attributeSizes).forEach((name, i) => {
        gl.bindBuffer(gl.ARRAY_BUFFER, slot.buffers[i]);
        gl.bufferData(gl.ARRAY_BUFFER, body[`${name}s`], gl.DYNAMIC_DRAW);
      });
    }
    const plain = {tint: [0, 0, 0, 0], opacity: [1, 1], lit: [1], errorScale: [0], flatten: [0, 0]};
    this.use(this.bodyProgram, lens, {...plain, ...uniforms});
    const [blends, cutoff] = ['blends', 'cutoff'].map((name) => gl.getUniformLocation(this.bodyProgram, name));
    const draw = ({paint, first, count}, blended, least) => {
      this.bindTexture(paint);
      gl.uniform1f(blends, blended);
      gl.uniform1f(cutoff, least);
      gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, 4 * first);
    };
    // Triangles are not sorted, so what is all but opaque of a blended paint goes in the depth
    // buffer first, and the rest is laid over that.
    const leastOpaque = isSolid ? 0.95 : 0.5;
    for (const group of body.groups) draw(group, 0, group.paint.blends ? leastOpaque : group.paint.cutoff);
    gl.depthMask(false);
    for (const group of body.groups) if (isSolid && group.paint.blends) draw(group, 1, 0);
    gl.depthMask(true);
  }

  /** The stencil keeps a shadow from darkening where its triangles overlap. */
  drawFloor(lens, floor, layers) {
    const {gl} = this;
    gl.disable(gl.DEPTH_TEST);
    gl.bindVertexArray(null);
    this.use(this.floorProgram, lens, {disc: [...floor.centre, floor.radius], square: [floor.square]});
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    gl.enable(gl.STENCIL_TEST);
    this.drawBody(lens, layers[0],
      {flatten: [1, floor.centre[1]], tint: [0, 0, 0, 1], opacity: [0.16, 0.16], lit: [0]});
    gl.disable(gl.STENCIL_TEST);
    gl.enable(gl.DEPTH_TEST);
  }

  /** Only the nearest surface of a ghost shows, and it shows through whatever else is there. */
  drawGhost(lens, layer) {
    const {gl} = this;
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.colorMask(false, false, false, false);
    this.drawBody(lens, layer, {});
    gl.colorMask(true, true, true, true);
    this.drawBody(lens, layer, {tint: layer.tint, opacity: [0.25, 0.9]});
  }

  /** `panes` stand side by side. Each is a list of layers, the solid one first. */
  draw(panes, lens, floor) {
    const {gl, canvas} = this;
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    panes.forEach((layers, pane) => {
      gl.viewport(pane * width / panes.length, 0, width / panes.length, height);
      this.drawFloor(lens, floor, layers);
      const [solid, ...ghosts] = layers;
      this.drawBody(lens, solid, {tint: solid.tint, errorScale: [solid.errorScale]}, true);
      for (const ghost of ghosts) this.drawGhost(lens, ghost);
    });
  }
}
