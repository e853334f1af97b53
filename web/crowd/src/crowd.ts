import {type Camera, Group, type Object3DEventMap} from 'three';

import {Character} from './character.js';
import {checked} from './checks.js';
import {CrowdMesh} from './crowd-mesh.js';
import {Instances} from './instances.js';
import {type CrowdOptions, load, type Loaded, type RigSource} from './load.js';
import {Materials} from './materials.js';
import {Players} from './players.js';
import {addSkinningOfInstances} from './shader.js';

/** `layer` is undefined for the base. */
export interface CrowdEventMap extends Object3DEventMap {
  /** A character passed an event of a clip, such as a footstep. */
  event: {character: Character; name: string; clip: string; layer: string | undefined};
  /** A motion that does not loop came to its end. */
  finished: {character: Character; motion: string; layer: string | undefined};
}

/** Any number of characters of one `.rig` file, each with its own player. Add it to a scene. */
export class Crowd extends Group<CrowdEventMap> {
  /** Its meshes, which are also its children. Change their materials as you would any mesh's. */
  readonly meshes: readonly CrowdMesh[];
  /** Their durations are in seconds. */
  readonly clips: readonly {readonly name: string; readonly duration: number}[];
  readonly joints: readonly string[];
  readonly morphs: readonly string[];

  private readonly members: Character[] = [];
  private readonly players: Players;
  private readonly instances: Instances;
  /** What the meshes were last given. */
  private readonly shadows = {castShadow: false, receiveShadow: false};
  private isListenedTo = false;

  /** Rejects with an error that names the file and what is wrong with it. */
  static async load(rig: RigSource, options: CrowdOptions = {}): Promise<Crowd> {
    const loaded = await load(rig, options);
    return new Crowd(loaded, await Materials.load(loaded.info, options));
  }

  private constructor(loaded: Loaded, private readonly materials: Materials) {
    super();
    if (!materials) throw new TypeError('rigor: a crowd cannot be constructed or cloned. Call Crowd.load()');
    addSkinningOfInstances();
    const {info} = loaded;
    this.players = new Players(loaded);
    this.instances = new Instances(this.players);
    this.meshes = info.meshes.map((mesh) => new CrowdMesh(mesh, info, materials.of(mesh), this.players, this.instances));
    for (const mesh of this.meshes) this.add(mesh);
    this.clips = info.clips;
    this.joints = info.joints;
    this.morphs = [...new Set(this.players.morphs.all)];
  }

  /** In no fixed order: the last takes the place of one that leaves. */
  get characters(): readonly Character[] {
    return this.members;
  }

  /** Adds a character at the origin, in the rest pose. It is drawn from the next `update` on. */
  spawn(): Character {
    this.players.add();
    const character = new Character(this.players, this.members.length);
    this.members.push(character);
    return character;
  }

  despawn(character: Character): void {
    const {index} = character;
    if (this.members[index] !== character) throw new Error('rigor: that character is not in this crowd');
    this.players.remove(index);
    const last = this.members.pop() as Character;
    if (last !== character) this.members[last.index = index] = last;
    character.index = -1;
  }

  /**
   * Moves every character on by `seconds`, sends the events, and poses those that will be drawn.
   * Give it the camera, once that has moved, to leave out the characters that it cannot see.
   */
  update(seconds: number, camera?: Camera): void {
    const {players, members} = this;
    checked('the time of an update', seconds, 0);
    for (const character of members) character.writeStance();
    players.exports.advance(seconds, this.isListenedTo);
    for (const character of members) character.readStance();
    this.sendEvents();
    if (players.isLive) this.pose(camera);
  }

  /** Events are gathered only once something listens. */
  override addEventListener: Group<CrowdEventMap>['addEventListener'] = (type, listener) => {
    this.isListenedTo ||= type === 'event';
    super.addEventListener(type, listener);
  };

  /** Takes it out of the scene, and frees all that it made. Materials that you gave it stay yours. */
  dispose(): void {
    this.removeFromParent();
    for (const mesh of this.meshes) {
      mesh.geometry.dispose();
      mesh.dispose();
    }
    this.remove(...this.meshes);
    this.materials.dispose();
    this.players.dispose();
    this.members.length = 0;
  }

  /** A listener may do anything to the crowd, so all are found before any is sent. */
  private sendEvents(): void {
    const {members, players: {runtime, exports, layers}} = this;
    const passed = runtime.events.splice(0).map(({player, name, clip, layer}) => ({
      type: 'event' as const,
      character: members[player] as Character,
      name,
      clip,
      layer: layers.all[layer - 1],
    }));
    const finished = [];
    for (const character of members) {
      if (!character.oneShots?.size) continue;
      for (const [layer, motion] of character.oneShots) {
        if (!exports.hasEnded(character.index, layer)) continue;
        character.oneShots.delete(layer);
        finished.push({type: 'finished' as const, character, motion, layer: layers.all[layer - 1]});
      }
    }
    for (const event of [...passed, ...finished]) {
      if (members[event.character.index] === event.character) this.dispatchEvent(event);
    }
  }

  private pose(camera?: Camera): void {
    const {players, instances, meshes} = this;
    for (const flag of ['castShadow', 'receiveShadow'] as const) {
      if (this[flag] !== this.shadows[flag]) for (const mesh of meshes) mesh[flag] = this.shadows[flag] = this[flag];
    }
    if (players.reserve()) {
      instances.allocate();
      for (const mesh of meshes) mesh.allocate();
    }
    this.updateWorldMatrix(true, false);
    instances.cull(camera, this.matrixWorld);
    instances.choose(this.members, meshes.some((mesh) => mesh.castShadow));
    const {characters} = instances;
    players.exports.pose(characters.length, meshes.some((mesh) => mesh.needsChannels));
    players.boneTexture.needsUpdate = characters.length > 0;
    const anyHides = characters.some((character) => character.hiddenMeshes !== null);
    for (const mesh of meshes) mesh.follow(anyHides);
  }
}
