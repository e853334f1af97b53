// The GLSL of the bodies and of the floor.

/** From no error to the top of the scale. Each is darker than the last, for any colour vision. */
export const errorColours = [[0.85, 0.87, 0.9], [0.99, 0.83, 0.3], [0.95, 0.42, 0.13], [0.66, 0.05, 0.3]];

const preamble = `#version 300 es
precision highp float;
`;

const projection = `${preamble}
uniform mat3 basis;
uniform vec3 eye;
uniform vec2 focal;
uniform vec2 depths;
vec4 projected(vec3 seen) {
  float depth = (-seen.z * (depths.y + depths.x) - 2. * depths.x * depths.y) / (depths.y - depths.x);
  return vec4(seen.xy * focal, depth, -seen.z);
}
`;

export const bodyShaders = [`${projection}
in vec3 point, normal;
in vec4 colour;
in vec2 uv;
in float error;
uniform vec2 flatten;  // If x is 1, the body lies on the floor at height y, as a shadow.
out vec3 seen, smoothNormal;
out vec4 paint;
out vec2 inImage;
out float gap;
void main() {
  seen = (vec3(point.x, mix(point.y, flatten.y, flatten.x), point.z) - eye) * basis;
  smoothNormal = normal / max(length(normal), 1e-30) * basis;
  paint = colour;
  inImage = uv;
  gap = error;
  gl_Position = projected(seen);
}`, `${preamble}
in vec3 seen, smoothNormal;
in vec4 paint;
in vec2 inImage;
in float gap;
uniform sampler2D image;  // Its colours are multiplied by its alpha.
uniform float cutoff;  // Holes are cut where the body is less opaque than this.
uniform float blends;
uniform vec4 tint;  // Its alpha is how much it replaces of the body's own colours.
uniform vec2 opacity;  // Facing the eye, and at the rim.
uniform float lit;
uniform float errorScale;  // 0 leaves the colours alone.
uniform vec3 ramp[4];
out vec4 pixel;
void main() {
  // The page has no authored normals. A smooth one that leans far from its face is on a hard edge.
  vec3 face = normalize(cross(dFdx(seen), dFdy(seen)));
  vec3 soft = smoothNormal / max(length(smoothNormal), 1e-6);
  soft *= sign(dot(soft, face));
  vec3 n = normalize(mix(face, soft, smoothstep(.72, .9, dot(soft, face))));

  vec4 texel = texture(image, inImage);
  vec4 own = paint * vec4(texel.rgb / max(texel.a, .004), texel.a);
  if (own.a < cutoff) discard;

  vec3 base = mix(.1 + .9 * own.rgb, tint.rgb, tint.a);
  if (errorScale > 0.) {
    float place = clamp(gap / errorScale, 0., 1.) * 3.;
    int low = min(int(place), 2);
    base = mix(ramp[low], ramp[low + 1], place - float(low));
  }
  float key = max(dot(n, normalize(vec3(-.45, .6, .66))), 0.);
  float light = .42 + .44 * key + .1 * n.y + .16 * abs(n.z);
  float alpha = mix(opacity.x, opacity.y, pow(1. - abs(n.z), 2.)) * mix(1., own.a, blends);
  pixel = vec4(mix(base, base * light + .07 * pow(key, 20.), lit), 1.) * alpha;
}`];

export const floorShaders = [`${projection}
uniform vec4 disc;  // Its centre and its radius.
out vec2 place, fromCentre;
void main() {
  fromCentre = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2. - 1.;
  place = disc.xz + fromCentre * disc.w;
  gl_Position = projected((vec3(place.x, disc.y, place.y) - eye) * basis);
}`, `${preamble}
in vec2 place, fromCentre;
uniform float square;
out vec4 pixel;
void main() {
  vec2 pixels = abs(fract(place / square + .5) - .5) / fwidth(place / square);
  float line = 1. - min(min(pixels.x, pixels.y), 1.);
  pixel = vec4(.47, .53, .61, 1.) * (.16 + .45 * line) * (1. - smoothstep(.45, 1., length(fromCentre)));
}`];
