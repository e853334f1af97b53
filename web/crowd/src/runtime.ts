/** rigor's runtime in WebAssembly. It is inside this entry, so a bundler has no file to find. */
import {Decoder} from 'lzma1/decoder';
import {InputBuffer, OutputBuffer} from 'lzma1/streams';
import packed from 'native/crowd';

import type {RigInfo} from './rig-info.js';

/** `native/` describes these. A `player` is an index, and what is returned as data is an address. */
export interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  start(): void;
  input(size: number): number;
  open(): void;
  addClips(): number;
  /** This and `setFootLock` are in `rigor/three/full` alone. */
  retargetClips?(skipMissing: boolean): void;
  describe(): void;
  addSpace(byVelocity: boolean): void;
  addClipToSpace(clip: number): void;
  addPointToSpace(x: number, y: number): void;
  addLayer(): void;
  addJointToLayer(joint: number): void;
  build(): void;
  spawn(): void;
  despawn(player: number): void;
  reserve(players: number, matrices: number): void;
  stances(): number;
  order(): number;
  palettes(): number;
  channels(): number;
  play(player: number, motion: number, layer: number, ending: number, speed: number, fade: number,
    weight: number, start: number): void;
  stop(player: number, layer: number, fade: number): void;
  setBlend(player: number, x: number, y: number, layer: number, seconds: number): void;
  setSpeed(player: number, speed: number, layer: number, seconds: number): void;
  setFootLock?(player: number, isOn: boolean): void;
  place(player: number, carriesFeet: boolean): void;
  motion(player: number, layer: number): number;
  progress(player: number, layer: number): number;
  hasEnded(player: number, layer: number): number;
  advance(seconds: number, tellsEvents: boolean): void;
  pose(players: number, withChannels: boolean): void;
  joint(player: number, joint: number): number;
}

export interface PassedEvent {
  player: number;
  name: string;
  clip: string;
  layer: number;
}

interface ArrayType<T> {
  new (buffer: ArrayBuffer, offset: number, length: number): T;
}

const utf8 = new TextDecoder();

/** By `Shape` of `native/host.hpp`, whose first two are objects and lists. */
const copiers: Record<number, (bytes: Uint8Array<ArrayBuffer>) => unknown> = {
  2: (bytes) => utf8.decode(bytes),
  3: (bytes) => bytes.slice(),
  4: (bytes) => new Uint32Array(bytes.slice().buffer),
  5: (bytes) => new Float32Array(bytes.slice().buffer),
};

let compiled: Promise<WebAssembly.Module> | undefined;

function compile(): Promise<WebAssembly.Module> {
  const output = new OutputBuffer(4 * packed.length);
  new Decoder().decompress(new InputBuffer(Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))), output);
  return WebAssembly.compile(output.toArray());
}

/** One instance of the module. Its memory goes when this does. */
export class Runtime {
  /** What `advance` has told of, for the caller to take away. */
  readonly events: PassedEvent[] = [];
  /** The values that are being told, from the outermost. */
  private told: (Record<string, unknown> | unknown[])[] = [];
  private readonly names = new Map<number, string>();
  exports!: Exports;

  static async create(): Promise<Runtime> {
    const runtime = new Runtime();
    const instance = await WebAssembly.instantiate(await (compiled ??= compile()), runtime.imports());
    runtime.exports = instance.exports as unknown as Exports;
    runtime.exports._initialize();
    runtime.exports.start();
    return runtime;
  }

  /** A view of the memory. It is emptied when that grows, so make it again after what allocates. */
  view<T>(Type: ArrayType<T>, address: number, length: number): T {
    return new Type(this.exports.memory.buffer, address, length);
  }

  /** Hands over what the next call reads. */
  give(bytes: Uint8Array): void {
    this.view(Uint8Array, this.exports.input(bytes.length), bytes.length).set(bytes);
  }

  describe(): RigInfo {
    this.told = [{}];
    this.exports.describe();
    return this.told.pop() as unknown as RigInfo;
  }

  private bytes(address: number, length: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.exports.memory.buffer, address, length);
  }

  /** A name in a file, which stays where it is. */
  private name(address: number, length: number): string {
    const name = length === 0 ? '' : this.names.get(address) ?? utf8.decode(this.bytes(address, length));
    if (length > 0) this.names.set(address, name);
    return name;
  }

  private text(address: number): string {
    const rest = new Uint8Array(this.exports.memory.buffer, address);
    return utf8.decode(rest.subarray(0, rest.indexOf(0)));
  }

  private imports(): WebAssembly.Imports {
    const add = (key: number, value: unknown) => {
      const parent = this.told.at(-1);
      if (Array.isArray(parent)) parent.push(value);
      else if (parent) parent[this.text(key)] = value;
    };
    const leftOut = () => {
      throw new Error('rigor: that needs rigor/three/full');
    };
    return {
      Math: Math as unknown as WebAssembly.ModuleImports,
      env: new Proxy({}, {get: () => leftOut}),
      host: {
        fail: (message: number) => {
          throw new Error(this.text(message));
        },
        event: (player: number, name: number, nameSize: number, clip: number, clipSize: number, layer: number) => {
          this.events.push({player, name: this.name(name, nameSize), clip: this.name(clip, clipSize), layer});
        },
        begin: (key: number, isList: number) => {
          const value = isList ? [] : {};
          add(key, value);
          this.told.push(value);
        },
        end: () => this.told.pop(),
        number: add,
        copy: (key: number, shape: number, address: number, size: number) =>
          add(key, copiers[shape]?.(this.bytes(address, size))),
      },
    };
  }
}
