/** From files and options to a runtime that is ready to play. */
import {checked, failure, Names} from './checks.js';
import type {RigImage, RigInfo} from './rig-info.js';
import {type Exports, Runtime} from './runtime.js';

/** The address of a `.rig` file, or the file itself. */
export type RigSource = string | URL | Blob | ArrayBuffer | ArrayBufferView;

/** Clips that play as one motion. `Character.setBlend` chooses a point among them. */
export type BlendSpace =
  /** Each lies at its own speed over the ground, in metres a second. */
  | readonly string[]
  /** Each lies at its own velocity along the character's x and z. */
  | {readonly byVelocity: readonly string[]}
  /** Each lies where you say, on a line or in a plane. */
  | {readonly points: Readonly<Record<string, number | readonly [number, number]>>};

export interface CrowdOptions {
  /** More `.rig` files, whose clips are added. With `rigor/three/full` they may be of another body. */
  clips?: readonly RigSource[];
  /** Leaves out what those clips do to joints that the character lacks, instead of refusing them. */
  skipMissingJoints?: boolean;
  /** By the names that `Character.play` takes. */
  blendSpaces?: Readonly<Record<string, BlendSpace>>;
  /**
   * Layers over the base, each over the one before. A layer moves the joints that it lists and all
   * below them, or the whole body if it lists none.
   */
  layers?: Readonly<Record<string, readonly string[]>>;
  /** Decodes an image in place of the browser. Null leaves its textures out. */
  loadImage?(image: RigImage): Promise<TexImageSource | null> | TexImageSource | null;
}

/** A rig in its runtime, and the names that its players take. */
export interface Loaded {
  runtime: Runtime;
  info: RigInfo;
  motions: Names;
  /** Without the base, so each number is one less than the runtime's. */
  layers: Names;
  joints: Names;
}

async function bytesOf(source: RigSource): Promise<Uint8Array> {
  if (source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (typeof source !== 'string' && !(source instanceof URL)) throw new Error('it is no address, Blob or bytes');
  const response = await fetch(source);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  if (response.headers.get('content-type')?.startsWith('text/html')) {
    throw new Error('the server sent a web page in its place, as many do for a file that they lack');
  }
  return new Uint8Array(await response.arrayBuffer());
}

/** Starts to read a file. The function that it resolves to hands that to `open`. */
async function read(source: RigSource, otherwise: string) {
  const name = typeof source === 'string' || source instanceof URL ? source : (source as File)?.name ?? otherwise;
  const refuse = (cause: unknown): never => {
    throw failure(`cannot load ${name}`, cause);
  };
  const bytes = await bytesOf(source).catch(refuse);
  return (runtime: Runtime, open: () => void) => {
    try {
      if (/^(glTF|Kayd|; FB|HIER)/.test(String.fromCharCode(...bytes.subarray(0, 4)))) {
        throw new Error('it is no .rig file. Make one with: npx rigor export MODEL -o OUT.rig');
      }
      runtime.give(bytes);
      open();
    } catch (cause) {
      refuse(cause);
    }
  };
}

function addClips(exports: Exports, skipMissingJoints: boolean): void {
  if (exports.retargetClips) exports.retargetClips(skipMissingJoints);
  else if (!exports.addClips()) {
    throw new Error('its skeleton is not the character\'s. Export the clips with that character, ' +
      'or import Crowd from rigor/three/full, which retargets them');
  }
}

function addBlendSpace(runtime: Runtime, clips: Names, name: string, space: BlendSpace): void {
  const {exports} = runtime;
  runtime.give(new TextEncoder().encode(name));
  exports.addSpace('byVelocity' in space);
  const members = 'points' in space ? Object.keys(space.points) : 'byVelocity' in space ? space.byVelocity : space;
  for (const clip of members) exports.addClipToSpace(clips.numberOf(clip));
  for (const point of 'points' in space ? Object.values(space.points) : []) {
    const [x, y] = typeof point === 'number' ? [point, 0] : point;
    exports.addPointToSpace(checked(`a point of ${name}`, x), checked(`a point of ${name}`, y));
  }
}

export async function load(source: RigSource, options: CrowdOptions): Promise<Loaded> {
  const {clips: files = [], skipMissingJoints = false, blendSpaces = {}, layers = {}} = options;
  const [runtime, model, ...libraries] = await Promise.all([
    Runtime.create(),
    read(source, 'the rig'),
    ...files.map((file, i) => read(file, `clips[${i}]`)),
  ]);
  const {exports} = runtime;
  model(runtime, exports.open);
  for (const library of libraries) library(runtime, () => addClips(exports, skipMissingJoints));

  const info = runtime.describe();
  const clips = new Names('clip', info.clips.map(({name}) => name));
  const joints = new Names('joint', info.joints);
  for (const [name, space] of Object.entries(blendSpaces)) addBlendSpace(runtime, clips, name, space);
  for (const roots of Object.values(layers)) {
    exports.addLayer();
    for (const joint of [roots].flat()) exports.addJointToLayer(joints.numberOf(joint));
  }
  try {
    exports.build();
  } catch (cause) {
    throw failure('cannot make the crowd\'s motions', cause);
  }
  return {
    runtime,
    info,
    joints,
    motions: new Names('clip or blend space', [...Object.keys(blendSpaces), ...clips.all]),
    layers: new Names('layer', Object.keys(layers)),
  };
}
