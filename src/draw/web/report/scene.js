// One file's data, as report/scene/scene.cpp wrote it. Its y is up, and its subject is 1 across.
import {blobOf, runningSums, unpack} from './unpack.js';

function readShape(shape) {
  const steps = runningSums(shape.exponents).map((exponent) => 2 ** exponent);
  const inUnits = (differences, vertexOf) =>
    runningSums(differences, 3).map((value, i) => value * steps[vertexOf(Math.floor(i / 3))]);
  return {
    positions: inUnits(shape.positions, (i) => i),
    morphs: shape.morphs.map((morph) => {
      const vertices = runningSums(morph.vertices);
      return {vertices, offsets: inUnits(morph.offsets, (i) => vertices[i])};
    }),
  };
}

/**
 * A vertex without weights is one that this file lacks, and so are its triangles. The rest are
 * sorted into groups that share a paint.
 */
function readSkin({palette, counts, entries, exponent, weights}, corners, paintOf, paints) {
  const kept = paints.map(() => []);
  for (let i = 0; i < corners.length; i += 3) {
    const triangle = corners.subarray(i, i + 3);
    if (triangle.every((vertex) => counts[vertex] > 0)) kept[paintOf[triangle[0]]].push(...triangle);
  }
  let end = 0;
  const groups = kept.map(({length}, i) => ({paint: paints[i], first: (end += length) - length, count: length}));
  return {
    palette: palette.map(([node, ...inverseBind]) => ({node, inverseBind})),
    counts,
    entries,
    weights: Float64Array.from(weights, (weight) => weight * 2 ** exponent),
    corners: Uint32Array.from(kept.flat()),
    groups,
  };
}

/** Red, green, blue and opacity. */
function readColours(colours) {
  const shifts = [10, 5, 0, 15];
  return new Float32Array(4 * colours.length).map((_, i) => (colours[i >> 2] >> shifts[i % 4] & 31) / 31);
}

async function readPaints({images, paints}) {
  const bitmaps = await Promise.all(images.map((file) =>
    file && createImageBitmap(blobOf(file), {premultiplyAlpha: 'premultiply'})));
  return paints.map((paint) => ({...paint, image: bitmaps[paint.image]}));
}

/** The world matrices and morph weights that the library computed for each frame of a clip. */
class Recording {
  constructor(clip, jointCount) {
    this.times = clip.times;
    this.steps = runningSums(clip.exponents, 4).map((exponent) => 2 ** exponent);
    this.motions = clip.motions.map((motion) => runningSums(motion));
    this.morphs = clip.morphs.map((weights) =>
      runningSums(weights).map((weight) => weight * 2 ** clip.morphExponent));
    const [authored, ...others] = this.motions;
    for (const motion of others) {
      for (let i = 0; i < 12 * jointCount * this.times.length; i++) motion[i] += authored[i];
    }
  }

  /** Twelve numbers for each node: its three axes, then its origin. */
  matrices(motion, frame) {
    return this.column(this.motions[motion], frame)
      .map((value, i) => value * this.steps[Math.floor(i / 3)]);
  }

  morphWeights(motion, frame) {
    return this.column(this.morphs[Math.min(motion, 1)], frame);
  }

  nearestFrame(time) {
    const gaps = this.times.map((one) => Math.abs(one - time));
    return gaps.indexOf(Math.min(...gaps));
  }

  column(values, frame) {
    const frames = this.times.length;
    return new Float64Array(values.length / frames).map((_, i) => values[i * frames + frame]);
  }
}

/** Unpacks the mesh now, and a clip when it is asked for. */
export async function readScene(json) {
  const scene = JSON.parse(json);
  const block = (index) => unpack(scene.blocks[index]);
  const surface = await block(scene.surface);
  const corners = Uint32Array.from(runningSums(surface.corners));
  const shapes = (await Promise.all(scene.shapes.map(block))).map(readShape);
  const paints = await readPaints(scene);
  const skins = new Map();
  for (const {weights} of [scene, ...scene.engines]) {
    if (!skins.has(weights)) skins.set(weights, readSkin(await block(weights), corners, surface.paints, paints));
  }
  const player = ({caption, motion = 0, weights}, shape) =>
    ({caption, motion, shape, skin: skins.get(weights)});
  return {
    ...scene,
    colours: readColours(surface.colours),
    uvs: Float32Array.from(runningSums(surface.uvs, 2), (steps) => steps * 2 ** surface.uvExponent),
    source: player(scene, shapes[0]),
    engines: scene.engines.map((engine) => ({name: engine.name, ...player(engine, shapes[1])})),
    recording: async (clip) =>
      new Recording(await block(scene.clips[clip].block), scene.joints.length),
  };
}
