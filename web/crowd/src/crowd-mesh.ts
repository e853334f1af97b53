import {
  Box3, type BufferGeometry, type Camera, DataTexture, FloatType, type InstancedBufferAttribute, InstancedMesh,
  type Intersection, type Material, Matrix4, Ray, type Raycaster, RedFormat, type WebGLRenderer,
} from 'three';

import type {Character} from './character.js';
import {geometryOf} from './geometry.js';
import {type Instances, perInstance} from './instances.js';
import {boxOf, type Players} from './players.js';
import {posedVertices, trianglesMet} from './raycast.js';
import type {MeshInfo, RigInfo} from './rig-info.js';

/** What a `Raycaster` finds in a crowd. */
export interface CrowdIntersection extends Intersection<CrowdMesh> {
  character: Character;
}

const toWorld = new Matrix4();
const matrix = new Matrix4();
const crowdRay = new Ray();
const ownRay = new Ray();
const movedBox = new Box3();
const wholeBox = new Box3();

/** One mesh of the rig, for the whole crowd: one draw call. Give it any material that can skin. */
export class CrowdMesh extends InstancedMesh<BufferGeometry, Material> {
  /** @internal With these three, the renderer treats it as skinned. `shader.ts` has the rest. */
  readonly isSkinnedMesh = true;
  /** @internal */
  readonly skeleton: {boneTexture: DataTexture; update(): void};
  /** @internal */
  readonly bindMatrix = new Matrix4();

  private readonly morphs: {channel: number; name: string}[];
  private readonly shownBy: number[];
  private readonly boxes: {entry: number; box: Box3}[];
  private readonly influenceSets: number;
  private readonly rigName: string;
  /** It stands in for the crowd's matrices once a character hides this mesh. */
  private ownMatrices: InstancedBufferAttribute | null = null;

  /** @internal */
  constructor(info: MeshInfo, rig: RigInfo, material: Material, private readonly players: Players,
    private readonly instances: Instances) {
    super(geometryOf(info), material, 0);
    this.name = this.rigName = info.name;
    this.morphs = info.morphs.map(({channel}) => ({channel, name: rig.channels[channel]?.name ?? ''}));
    this.influenceSets = info.influences.length;
    this.shownBy = info.shownBy;
    this.boxes = info.bounds.map(({entry, box}) => ({entry, box: boxOf(box)}));
    this.skeleton = {boneTexture: players.boneTexture, update: () => undefined};
    this.bindMatrix.elements.splice(0, 2, rig.paletteSize, this.influenceSets);
    this.boundingSphere = instances.sphere;
  }

  /** @internal */
  get needsChannels(): boolean {
    return this.morphs.length + this.shownBy.length > 0;
  }

  /** @internal Frees what was made for a smaller crowd, and takes what is made for this one. */
  allocate(): void {
    const {capacity, boneTexture} = this.players;
    this.dispose();
    this.skeleton.boneTexture = boneTexture;
    this.instanceMatrix = this.instances.matrices;
    this.instanceColor = this.instances.colors;
    this.ownMatrices = null;
    if (this.morphs.length === 0) return;
    // Each row starts with the weight of the mesh itself, which stays 1.
    const width = 1 + this.morphs.length;
    this.morphTexture =
      new DataTexture(new Float32Array(width * capacity).fill(1), width, capacity, RedFormat, FloatType);
  }

  /** @internal Follows the instances, which have just been posed. */
  follow(anyHides: boolean): void {
    this.count = this.instances.characters.length;
    this.boundingBox = null;
    if (this.morphTexture) this.writeMorphWeights(this.morphTexture);
    if (anyHides || this.ownMatrices || this.shownBy.length > 0) this.collapseHidden();
  }

  override onBeforeRender(renderer: WebGLRenderer, _scene: unknown, camera: Camera): void {
    const {characters, inView} = this.instances;
    this.count = camera === this.instances.camera ? inView : characters.length;
    this.checkLimits(renderer);
  }

  override onBeforeShadow(renderer: WebGLRenderer): void {
    this.count = this.instances.characters.length;
    this.checkLimits(renderer);
  }

  /** Fits the characters as they are posed. Each update clears it, and `Box3.setFromObject` asks for it. */
  override computeBoundingBox(): void {
    this.boundingBox = new Box3();
    for (let instance = 0; instance < this.instances.characters.length; instance++) {
      this.boundingBox.union(this.posedBox(instance).applyMatrix4(this.placeOf(instance)));
    }
  }

  /** The crowd keeps this up to date, and three.js culls by it. */
  override computeBoundingSphere(): void {
    this.boundingSphere = this.instances.sphere;
  }

  /** Meets the triangles as they were last posed. */
  override raycast(raycaster: Raycaster, intersects: Intersection[]): void {
    const {geometry, players: {palettes, paletteSize}, morphs} = this;
    const morphWeights = this.morphTexture?.image.data as Float32Array | undefined;
    crowdRay.copy(raycaster.ray).applyMatrix4(matrix.copy(this.matrixWorld).invert());
    this.instances.characters.forEach((character, instance) => {
      if (character.index < 0 || !crowdRay.intersectsSphere(this.instances.reachOf(character))) return;
      if (this.placeOf(instance).premultiply(this.matrixWorld).determinant() === 0) return;
      ownRay.copy(raycaster.ray).applyMatrix4(matrix.copy(toWorld).invert());
      if (!ownRay.intersectsBox(this.posedBox(instance))) return;

      const posed = posedVertices(geometry, this.influenceSets, palettes.subarray(12 * paletteSize * instance),
        morphWeights?.subarray((1 + morphs.length) * instance + 1) ?? []);
      for (const {point, faceIndex} of trianglesMet(ownRay, posed, geometry.index?.array ?? [], this.material.side)) {
        const distance = point.applyMatrix4(toWorld).distanceTo(raycaster.ray.origin);
        const hit: CrowdIntersection = {distance, point, faceIndex, object: this, instanceId: instance, character};
        if (distance >= raycaster.near && distance <= raycaster.far) intersects.push(hit);
      }
    });
  }

  private placeOf(instance: number): Matrix4 {
    return toWorld.fromArray(this.instanceMatrix.array, 16 * instance);
  }

  /** In the character's own space. The next call overwrites it. */
  private posedBox(instance: number): Box3 {
    wholeBox.makeEmpty();
    for (const {entry, box} of this.boxes) {
      wholeBox.union(movedBox.copy(box).applyMatrix4(this.players.bone(instance, entry, matrix)));
    }
    return wholeBox;
  }

  private writeMorphWeights(texture: DataTexture): void {
    const {channels, channelCount} = this.players;
    const weights = texture.image.data as Float32Array;
    let at = 0;
    this.instances.characters.forEach(({morphWeights}, instance) => {
      at++;
      for (const {channel, name} of this.morphs) {
        weights[at++] = morphWeights?.get(name) ?? channels[instance * channelCount + channel] as number;
      }
    });
    texture.needsUpdate = true;
  }

  /** Shrinks the mesh to a point on each character that hides it. */
  private collapseHidden(): void {
    const {channels, channelCount, capacity} = this.players;
    const shared = this.instances.matrices.array;
    this.ownMatrices?.array.set(shared);
    this.instances.characters.forEach(({hiddenMeshes}, instance) => {
      const isOff = (channel: number) => (channels[instance * channelCount + channel] as number) < 0.5;
      if (!hiddenMeshes?.has(this.rigName) && !this.shownBy.some(isOff)) return;
      this.instanceMatrix = this.ownMatrices ??= perInstance(capacity, 16).copyArray(shared);
      this.ownMatrices.array.fill(0, 16 * instance, 16 * instance + 12);
    });
    if (this.ownMatrices) this.ownMatrices.needsUpdate = true;
  }

  private checkLimits(renderer: WebGLRenderer): void {
    if (!renderer.capabilities) throw new Error('rigor: a crowd needs a WebGLRenderer');
    const most = renderer.capabilities.maxTextureSize;
    const rows = Math.max(this.skeleton.boneTexture.image.height, this.morphTexture?.image.height ?? 0);
    if (rows <= most) return;
    const fit = 64 * Math.floor(this.players.capacity * most / rows / 64);
    throw new RangeError(`rigor: this GPU's textures hold ${fit} of these characters. Put the rest in another crowd`);
  }
}
