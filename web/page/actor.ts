/** One file in a scene of its own, posed by three.js's own mixer. */
import * as THREE from 'three';
import type {GLTF} from 'three/addons/loaders/GLTFLoader.js';

/** A spike from each joint's parent to the joint, for a file that has no mesh. */
class Bones extends THREE.InstancedMesh {
  constructor(
    private readonly joints: readonly THREE.Object3D[],
    private readonly size: number,
  ) {
    const spike = new THREE.CylinderGeometry(0.3, 1, 1, 6).translate(0, 0.5, 0);
    super(spike, new THREE.MeshStandardMaterial({color: 0x2b8fd0, flatShading: true}), joints.length);
    this.frustumCulled = false;
  }

  update(): void {
    const up = new THREE.Vector3(0, 1, 0);
    this.joints.forEach((joint, i) => {
      const from = (joint.parent ?? joint).getWorldPosition(new THREE.Vector3());
      const along = joint.getWorldPosition(new THREE.Vector3()).sub(from);
      const length = along.length();
      const width = Math.min(length / 5, this.size / 60);
      const turn = new THREE.Quaternion().setFromUnitVectors(up, along.normalize());
      this.setMatrixAt(i, new THREE.Matrix4().compose(from, turn, new THREE.Vector3(width, length, width)));
    });
    this.instanceMatrix.needsUpdate = true;
  }
}

export class Actor {
  readonly scene = new THREE.Scene();
  /** The longest side of its box at rest. */
  readonly size: number;
  private readonly mixer: THREE.AnimationMixer;
  private readonly joints: THREE.Object3D[] = [];
  private readonly grid: THREE.GridHelper;
  /** From the middle of the joints to that of the whole character. */
  private readonly toMiddle: THREE.Vector3;
  private readonly bones?: Bones;
  private action?: THREE.AnimationAction;

  constructor(
    private readonly gltf: GLTF,
    /** three.js could not decode one of the file's images. */
    readonly lacksTexture: boolean,
  ) {
    const root = gltf.scene;
    const nodes: THREE.Object3D[] = [];
    let hasMesh = false;
    root.traverse((node) => {
      nodes.push(node);
      node.frustumCulled = false; // A skinned mesh's bounds are those of its rest pose.
      hasMesh ||= node instanceof THREE.Mesh;
      // A root that stays behind while the character walks away is no part of its body.
      if (node instanceof THREE.Bone && node.parent instanceof THREE.Bone) this.joints.push(node);
    });
    if (this.joints.length === 0) this.joints = nodes.filter((node) => node.children.length === 0);
    root.updateMatrixWorld();
    const box = hasMesh ? new THREE.Box3().setFromObject(root, true) : this.jointBox();
    this.size = Math.max(...box.getSize(new THREE.Vector3()).toArray()) || 1;
    this.toMiddle = box.getCenter(new THREE.Vector3()).sub(this.jointBox().getCenter(new THREE.Vector3()));

    this.grid = new THREE.GridHelper(4 * this.size, 16, 0x888888, 0x888888);
    Object.assign(this.grid.material, {transparent: true, opacity: 0.35});
    const sun = new THREE.DirectionalLight(0xffffff, 1.2);
    sun.position.set(1, 2, 2);
    this.scene.add(root, this.grid, sun);
    if (!hasMesh) this.scene.add((this.bones = new Bones(this.joints, this.size)));
    this.mixer = new THREE.AnimationMixer(root);
  }

  /** Without a clip of that name it rests. `rotation` turns all of it, as the export turned its clips. */
  play(name: string | undefined, rotation: readonly number[] = [0, 0, 0, 1]): void {
    this.gltf.scene.quaternion.fromArray(rotation);
    this.mixer.stopAllAction();
    const clip = this.gltf.animations.find((one) => one.name === name);
    this.action = clip && this.mixer.clipAction(clip).play();
  }

  /** Poses it, and returns where a camera should look. */
  pose(time: number): THREE.Vector3 {
    if (this.action) {
      this.action.time = THREE.MathUtils.clamp(time, 0, this.action.getClip().duration);
      this.mixer.update(0);
    }
    this.gltf.scene.updateMatrixWorld();
    this.bones?.update();
    const middle = this.toMiddle.clone().applyQuaternion(this.gltf.scene.quaternion);
    middle.add(this.jointBox().getCenter(new THREE.Vector3()));
    // The grid follows by whole squares, so the ground seems to stand still.
    const square = this.size / 4;
    this.grid.position.copy(middle).divideScalar(square).round().multiplyScalar(square).setY(0);
    return middle;
  }

  dispose(): void {
    this.scene.traverse((node) => {
      if (node instanceof THREE.SkinnedMesh) node.skeleton.dispose();
      if (!(node instanceof THREE.Mesh || node instanceof THREE.Line)) return;
      node.geometry.dispose();
      for (const material of [node.material].flat() as THREE.Material[]) {
        for (const value of Object.values(material)) if (value instanceof THREE.Texture) value.dispose();
        material.dispose();
      }
    });
  }

  private jointBox(): THREE.Box3 {
    const box = new THREE.Box3();
    const position = new THREE.Vector3();
    for (const joint of this.joints) box.expandByPoint(position.setFromMatrixPosition(joint.matrixWorld));
    return box;
  }
}
