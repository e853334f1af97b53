import {Color, Matrix4, Quaternion, Vector3} from 'three';

import {checked, Names} from './checks.js';
import {type Players, stanceLength} from './players.js';

export interface PlayOptions {
  /** The seconds over which the old pose dies away: 0.25 unless given. 0 is a cut. */
  fade?: number;
  /** 1 unless given. Negative plays backwards. */
  speed?: number;
  /** `loop` unless given. `hold` keeps the last pose, and `once` gives a layer's joints back. */
  ending?: 'loop' | 'once' | 'hold';
  /** The share of the motion to skip, from 0 to 1. Without it, a gait goes on with the foot that is down. */
  start?: number;
  /** One of the crowd's layers. Without it, the base. */
  layer?: string;
  /** How far a layer replaces those under it, from 0 to 1. */
  weight?: number;
}

export interface ChangeOptions {
  /** About how many seconds the change takes. */
  fade?: number;
  /** One of the crowd's layers. Without it, the base. */
  layer?: string;
}

const endings = new Names('ending', ['loop', 'once', 'hold']);
const up = new Vector3(0, 1, 0);
const direction = new Vector3();
const rotation = new Quaternion();
const placement = new Matrix4();

/** One member of a crowd, with its own player. `Crowd.spawn` makes it. */
export class Character {
  /** In the crowd's space. Root motion moves these two, and so may you, at any time. */
  readonly position = new Vector3();
  readonly quaternion = new Quaternion();
  /** Its size, as a positive multiple of the rig's. Its stride grows with it. */
  scale = 1;
  /** Multiplies the colours of its materials. */
  readonly color = new Color(1, 1, 1);
  /** A character that is not visible still plays and travels. */
  visible = true;
  /** Turn this off to play clips on the spot, and move the character yourself. */
  rootMotion = true;
  /** For your own use. */
  userData: Record<string, unknown> = {};

  /** @internal Its player's number, or -1 once it has left the crowd. */
  index: number;
  /** @internal The one-shots that have not ended, by layer. */
  oneShots: Map<number, string> | null = null;
  /** @internal */
  morphWeights: Map<string, number> | null = null;
  /** @internal */
  hiddenMeshes: Set<string> | null = null;

  private locksFeet = false;
  private isPlaced = false;

  /** @internal */
  constructor(private readonly players: Players, index: number) {
    this.index = index;
  }

  /** Which way it faces, in radians about y. At 0 that is +z, and at a quarter turn +x. */
  get heading(): number {
    direction.set(0, 0, 1).applyQuaternion(this.quaternion);
    return Math.atan2(direction.x, direction.z);
  }

  set heading(angle: number) {
    this.quaternion.premultiply(rotation.setFromAxisAngle(up, checked('heading', angle) - this.heading));
  }

  /** Holds planted feet still through turns and blends. It needs `rigor/three/full`, and is off at first. */
  get footLock(): boolean {
    return this.locksFeet;
  }

  set footLock(isOn: boolean) {
    const {setFootLock} = this.players.exports;
    if (isOn && !setFootLock) throw new Error('rigor: to lock feet, import Crowd from rigor/three/full');
    setFootLock?.(this.player, isOn);
    this.locksFeet = isOn;
  }

  /** Plays a clip or a blend space. Asking again for the loop that is playing changes only its speed. */
  play(motion: string, {fade = 0.25, speed = 1, ending = 'loop', start, layer, weight = 1}: PlayOptions = {}): this {
    const number = this.layerNumber(layer);
    this.players.exports.play(this.player, this.players.motions.numberOf(motion), number, endings.numberOf(ending),
      checked('speed', speed), checked('fade', fade, 0), checked('weight', weight, 0, 1),
      start === undefined ? -1 : checked('start', start, 0, 1));
    if (ending === 'loop') this.oneShots?.delete(number);
    else (this.oneShots ??= new Map()).set(number, motion);
    return this;
  }

  /** Leaves a layer empty. An empty base is the rest pose. */
  stop({fade = 0.25, layer}: ChangeOptions = {}): this {
    this.players.exports.stop(this.player, this.layerNumber(layer), checked('fade', fade, 0));
    this.oneShots?.delete(this.layerNumber(layer));
    return this;
  }

  /** Moves to a point of the blend space that is playing, in half a second unless you say. */
  setBlend(point: number | readonly [number, number], {fade = 0.5, layer}: ChangeOptions = {}): this {
    const [x, y] = typeof point === 'object' ? point : [point, 0];
    this.players.exports.setBlend(this.player, checked('the blend', x), checked('the blend', y),
      this.layerNumber(layer), checked('fade', fade, 0));
    return this;
  }

  setSpeed(speed: number, {fade = 0.25, layer}: ChangeOptions = {}): this {
    this.players.exports.setSpeed(this.player, checked('speed', speed), this.layerNumber(layer),
      checked('fade', fade, 0));
    return this;
  }

  /** The name of what is playing, if anything is. */
  getMotion(layer?: string): string | undefined {
    return this.players.motions.all[this.players.exports.motion(this.player, this.layerNumber(layer))];
  }

  /** How far it is through its motion, from 0 to 1. */
  getProgress(layer?: string): number {
    return this.players.exports.progress(this.player, this.layerNumber(layer));
  }

  /** Holds the morph targets of that name at a weight. Null gives them back to the clips. */
  setMorph(name: string, weight: number | null): this {
    this.players.morphs.numberOf(name);
    if (weight === null) this.morphWeights?.delete(name);
    else (this.morphWeights ??= new Map()).set(name, checked('weight', weight));
    return this;
  }

  /** Hides the meshes of that name on this character alone, or shows them again. */
  setMeshVisible(name: string, isVisible: boolean): this {
    this.players.meshes.numberOf(name);
    if (isVisible) this.hiddenMeshes?.delete(name);
    else (this.hiddenMeshes ??= new Set()).add(name);
    return this;
  }

  /** Where a joint is in the crowd's space, for a prop to follow. Each call samples the pose. */
  getJointMatrix(joint: string, target: Matrix4): Matrix4 {
    return this.players.joint(this.player, joint, target).premultiply(this.getMatrix(placement));
  }

  /** Its position, rotation and scale, in the crowd's space. */
  getMatrix(target: Matrix4): Matrix4 {
    return target.compose(this.position, this.quaternion, direction.setScalar(this.scale));
  }

  /** @internal Tells its player if the program has moved it. */
  writeStance(): void {
    const {position: p, quaternion: q, scale, players: {stances: s}} = this;
    const at = stanceLength * this.index;
    s[at + 7] = this.rootMotion ? 1 : 0;
    const dx = p.x - (s[at + 4] as number) * scale;
    const dy = p.y - (s[at + 5] as number) * scale;
    const dz = p.z - (s[at + 6] as number) * scale;
    const isStill = dx === 0 && dy === 0 && dz === 0 &&
      q.x === s[at] && q.y === s[at + 1] && q.z === s[at + 2] && q.w === s[at + 3];
    if (isStill && this.isPlaced && scale > 0) return;

    const distance = Math.sqrt(dx * dx + dy * dy + dz * dz);
    if (!(scale > 0 && distance / scale < Infinity && q.lengthSq() > 1e-12 && q.lengthSq() < 1e12)) {
      throw new RangeError('rigor: a character needs a finite position, a unit quaternion and a positive scale. ' +
        `One has [${p.toArray()}], [${q.toArray()}] and ${scale}`);
    }
    q.toArray(s, at);
    direction.copy(p).divideScalar(scale).toArray(s, at + 4);
    // Planted feet stay behind when it is steered, and go along when it is sent somewhere else.
    this.players.exports.place(this.index, !this.isPlaced || distance > this.players.reach.radius * scale / 2);
    this.isPlaced = true;
  }

  /** @internal Goes where its player has. */
  readStance(): void {
    const at = stanceLength * this.index;
    this.quaternion.fromArray(this.players.stances, at);
    this.position.fromArray(this.players.stances, at + 4).multiplyScalar(this.scale);
  }

  private get player(): number {
    if (this.index < 0) throw new Error('rigor: this character has left its crowd');
    return this.index;
  }

  private layerNumber(layer?: string): number {
    return layer === undefined ? 0 : this.players.layers.numberOf(layer) + 1;
  }
}
