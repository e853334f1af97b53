/** Two actors side by side on one canvas, seen from the same direction. */
import * as THREE from 'three';
import {OrbitControls} from 'three/addons/controls/OrbitControls.js';
import {RoomEnvironment} from 'three/addons/environments/RoomEnvironment.js';
import type {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

import {Actor} from './actor.js';
import {newLoader} from './loader.js';

export class Stage {
  private readonly renderer: THREE.WebGLRenderer;
  private readonly loader: Promise<GLTFLoader>;
  private readonly environment: THREE.Texture;
  private readonly camera = new THREE.PerspectiveCamera(30);
  /** The user turns this about the origin. Its distance is a multiple of that which frames an actor. */
  private readonly orbit = new THREE.PerspectiveCamera();
  private readonly controls: OrbitControls;

  /** Throws if the browser has no WebGL. `onChange` is called when the picture should be drawn again. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    onChange: () => void,
  ) {
    this.renderer = new THREE.WebGLRenderer({canvas, alpha: true, antialias: true});
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    this.renderer.setScissorTest(true);
    this.loader = newLoader(this.renderer);
    this.environment = new THREE.PMREMGenerator(this.renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, {size: 32}).texture;

    this.orbit.position.set(0.45, 0.2, 1).normalize();
    this.controls = new OrbitControls(this.orbit, canvas);
    // The wheel and an upward swipe scroll the page, until the user clicks on the picture.
    Object.assign(this.controls, {enablePan: false, enableZoom: false, minDistance: 0.15, maxDistance: 5});
    canvas.style.touchAction = 'pan-y';
    canvas.onfocus = canvas.onblur = () => (this.controls.enableZoom = document.activeElement === canvas);
    canvas.onkeydown = (event) => this.press(event);
    this.controls.addEventListener('change', onChange);
    new ResizeObserver(onChange).observe(canvas);
  }

  async load(glb: Uint8Array<ArrayBuffer>): Promise<Actor> {
    const gltf = await (await this.loader).parseAsync(glb.buffer, '');
    const textures: unknown[] = await gltf.parser.getDependencies('texture');
    const actor = new Actor(gltf, textures.includes(null));
    actor.scene.environment = this.environment;
    actor.scene.environmentIntensity = 0.6;
    return actor;
  }

  /** From left to right. */
  draw(sides: readonly {actor?: Actor; time: number}[]): void {
    const {renderer, camera} = this;
    const {clientWidth, clientHeight: height} = this.canvas;
    const size = renderer.getSize(new THREE.Vector2());
    if (size.x !== clientWidth || size.y !== height) renderer.setDrawingBufferSize(clientWidth, height, Math.min(devicePixelRatio, 2));
    const width = clientWidth / sides.length;
    sides.forEach(({actor, time}, i) => {
      renderer.setViewport(i * width, 0, width, height);
      renderer.setScissor(i * width, 0, width, height);
      if (!actor) return renderer.clear();
      const middle = actor.pose(time);
      const distance = (2.6 * actor.size) / Math.min(1, 1.2 * (width / height));
      camera.position.copy(this.orbit.position).multiplyScalar(distance).add(middle);
      camera.lookAt(middle);
      Object.assign(camera, {aspect: width / height, near: distance / 50, far: distance * 20});
      camera.updateProjectionMatrix();
      renderer.render(actor.scene, camera);
    });
  }

  private press(event: KeyboardEvent): void {
    const step = Math.PI / 12;
    const act = {
      'ArrowLeft': () => this.controls.rotateLeft(-step),
      'ArrowRight': () => this.controls.rotateLeft(step),
      'ArrowUp': () => this.controls.rotateUp(step),
      'ArrowDown': () => this.controls.rotateUp(-step),
      '+': () => this.controls.dollyIn(0.8),
      '-': () => this.controls.dollyOut(0.8),
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  }
}
