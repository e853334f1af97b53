/** Which characters are drawn in a frame, in what order, and where. */
import {Box3, type Camera, DynamicDrawUsage, Frustum, InstancedBufferAttribute, Matrix4, Sphere} from 'three';

import type {Character} from './character.js';
import type {Players} from './players.js';

const box = new Box3();
const matrix = new Matrix4();
const sphere = new Sphere();

export function perInstance(capacity: number, width: number): InstancedBufferAttribute {
  return new InstancedBufferAttribute(new Float32Array(capacity * width), width).setUsage(DynamicDrawUsage);
}

export class Instances {
  /** Those in the camera's view, and then those that are drawn only for their shadows. */
  readonly characters: Character[] = [];
  inView = 0;
  camera: Camera | undefined;
  matrices = perInstance(0, 16);
  colors = perInstance(0, 3);
  /** Around all of `characters`. The meshes have it for their own. */
  readonly sphere = new Sphere();

  private readonly frustum = new Frustum();

  constructor(private readonly players: Players) {}

  allocate(): void {
    this.matrices = perInstance(this.players.capacity, 16);
    this.colors = perInstance(this.players.capacity, 3);
  }

  /** Without a camera, every character is in view. `world` is the crowd's matrix. */
  cull(camera: Camera | undefined, world: Matrix4): void {
    this.camera = camera;
    if (!camera) return;
    camera.updateWorldMatrix(true, false);
    matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(world);
    this.frustum.setFromProjectionMatrix(matrix, camera.coordinateSystem, camera.reversedDepth);
  }

  choose(all: readonly Character[], castsShadows: boolean): void {
    this.characters.length = 0;
    const unseen: Character[] = [];
    for (const character of all) {
      if (!character.visible) continue;
      if (!this.camera || this.frustum.intersectsSphere(this.reachOf(character))) this.characters.push(character);
      else if (castsShadows) unseen.push(character);
    }
    this.inView = this.characters.length;
    for (const character of unseen) this.characters.push(character);
    this.place();
  }

  /** The sphere that holds a character. The next call overwrites it. */
  reachOf({position, quaternion, scale}: Character): Sphere {
    const {center, radius} = this.players.reach;
    sphere.center.copy(center).applyQuaternion(quaternion).multiplyScalar(scale).add(position);
    sphere.radius = radius * scale;
    return sphere;
  }

  private place(): void {
    const {characters, players: {order, reach}, matrices, colors} = this;
    const {min, max} = box.makeEmpty();
    let largest = 0;
    for (let instance = 0; instance < characters.length; instance++) {
      const character = characters[instance] as Character;
      order[instance] = character.index;
      character.getMatrix(matrix).toArray(matrices.array, 16 * instance);
      character.color.toArray(colors.array, 3 * instance);

      // `Box3.expandByPoint` would take a twentieth of a small character's time.
      const {position: {x, y, z}, scale} = character;
      if (x < min.x) min.x = x;
      if (y < min.y) min.y = y;
      if (z < min.z) min.z = z;
      if (x > max.x) max.x = x;
      if (y > max.y) max.y = y;
      if (z > max.z) max.z = z;
      if (scale > largest) largest = scale;
    }
    box.getBoundingSphere(this.sphere).radius += largest * (reach.center.length() + reach.radius);
    matrices.needsUpdate = colors.needsUpdate = true;
  }
}
