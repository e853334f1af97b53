/** The runtime's players, and the arrays in its memory that go with them. */
import {Box3, DataTexture, FloatType, type Matrix4, RGBAFormat, Sphere} from 'three';

import {Names} from './checks.js';
import type {Loaded} from './load.js';
import type {Exports, Runtime} from './runtime.js';
import {matricesPerRow} from './shader.js';

/** A quaternion, a position in the rig's own size, and 1 if root motion moves it. */
export const stanceLength = 8;

/** A blend can leave the boxes of both its clips. */
const blendMargin = 1.1;

export function boxOf(corners: Float32Array): Box3 {
  const box = new Box3();
  box.min.fromArray(corners);
  box.max.fromArray(corners, 3);
  return box;
}

/** The runtime gives the first three rows of a matrix. */
function fromRows(rows: Float32Array, first: number, target: Matrix4): Matrix4 {
  target.fromArray(rows, first).elements.fill(0, 12, 15)[15] = 1;
  return target.transpose();
}

export class Players {
  readonly motions: Names;
  readonly layers: Names;
  readonly joints: Names;
  readonly meshes: Names;
  readonly morphs: Names;
  readonly paletteSize: number;
  readonly channelCount: number;
  /** Holds a character that stands at the origin, whatever it plays. */
  readonly reach: Sphere;

  /** How many can be drawn. */
  capacity = 0;
  stances = new Float64Array();
  /** For each instance: its player, its palette and its channels. */
  order = new Uint32Array();
  palettes = new Float32Array();
  channels = new Float32Array();
  /** It reads `palettes` where they lie. */
  boneTexture = new DataTexture();

  private live: Runtime | null;
  private count = 0;

  constructor({runtime, info, motions, layers, joints}: Loaded) {
    this.live = runtime;
    this.motions = motions;
    this.layers = layers;
    this.joints = joints;
    this.meshes = new Names('mesh', info.meshes.map(({name}) => name));
    this.morphs = new Names('morph target',
      info.meshes.flatMap(({morphs}) => morphs.map(({channel}) => info.channels[channel]?.name ?? '')));
    this.paletteSize = info.paletteSize;
    this.channelCount = info.channels.length;
    this.reach = boxOf(info.box).getBoundingSphere(new Sphere());
    this.reach.radius *= blendMargin;
  }

  get isLive(): boolean {
    return this.live !== null;
  }

  get runtime(): Runtime {
    if (!this.live) throw new Error('rigor: this crowd was disposed of');
    return this.live;
  }

  get exports(): Exports {
    return this.runtime.exports;
  }

  add(): void {
    this.exports.spawn();
    this.count++;
    this.renewViews();
  }

  /** The last player takes its number. */
  remove(player: number): void {
    this.exports.despawn(player);
    this.count--;
  }

  /** Makes room to draw every player. True if that took a new texture. */
  reserve(): boolean {
    if (this.count <= this.capacity) return false;
    const capacity = 64 * Math.ceil(this.count / 64);
    const rows = Math.ceil(capacity * this.paletteSize / matricesPerRow);
    this.exports.reserve(capacity, rows * matricesPerRow);
    this.capacity = capacity;
    this.boneTexture.dispose();
    this.boneTexture = new DataTexture(null, 3 * matricesPerRow, rows, RGBAFormat, FloatType);
    this.renewViews();
    return true;
  }

  /** One matrix of the palette of an instance, as it was last posed. */
  bone(instance: number, entry: number, target: Matrix4): Matrix4 {
    return fromRows(this.palettes, 12 * (instance * this.paletteSize + entry), target);
  }

  /** Where a joint is now, in its player's own space. */
  joint(player: number, name: string, target: Matrix4): Matrix4 {
    const address = this.exports.joint(player, this.joints.numberOf(name));
    if (this.stances.length === 0) this.renewViews();
    return fromRows(this.runtime.view(Float32Array, address, 12), 0, target);
  }

  dispose(): void {
    this.boneTexture.dispose();
    this.live = null;
    // A view would keep the whole memory alive.
    this.stances = new Float64Array();
    this.order = new Uint32Array();
    this.boneTexture.image.data = this.palettes = this.channels = new Float32Array();
  }

  private renewViews(): void {
    const {runtime, exports, capacity} = this;
    const {image} = this.boneTexture;
    this.stances = runtime.view(Float64Array, exports.stances(), this.count * stanceLength);
    this.order = runtime.view(Uint32Array, exports.order(), capacity);
    this.channels = runtime.view(Float32Array, exports.channels(), capacity * this.channelCount);
    this.palettes = runtime.view(Float32Array, exports.palettes(), capacity && 4 * image.width * image.height);
    image.data = this.palettes;
  }
}
