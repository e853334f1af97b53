// The picture: one frame of two poses, through the camera, in the chosen style.
import {bodiesOf} from './bodies.js';
import {Camera} from './camera.js';
import {listenForGestures} from './gestures.js';
import {drawMarks} from './marks.js';
import {Renderer} from './renderer.js';
import {errorColours} from './shaders.js';
import {mix, plus} from './vectors.js';
import {centimetres, roundUp} from './words.js';

const layouts = {beside: [[0], [1]], overlaid: [[1, 0]], source: [[0]], other: [[1]]};
const sideTints = [[0.2, 0.6, 0.95, 1], [0.96, 0.68, 0.22, 1]];
const ownColours = [0, 0, 0, 0];

export class Stage {
  /** `style` returns the reader's choices: layout, error, skeleton and cause. */
  constructor(element, style) {
    this.element = element;
    this.style = style;
    this.renderer = new Renderer(element.querySelector('canvas'), () => this.draw());
    const stops = errorColours.map((colour) => `rgb(${colour.map((value) => 255 * value)})`);
    element.querySelector('.ramp').style.background = `linear-gradient(to right, ${stops})`;

    const move = (change) => (...amounts) => {
      if (!this.frame) return;
      change(...amounts);
      this.draw();
    };
    this.moves = {
      orbit: move((yaw, pitch) => this.camera.orbit(yaw, pitch)),
      pan: move((x, y) => this.camera.pan(x, y, this.aspect())),
      zoom: move((factor) => this.camera.zoomBy(factor, mix(this.frame.gap.from, this.frame.gap.to, 0.5))),
      reset: move(() => this.camera.reset()),
    };
    listenForGestures(element.querySelector('canvas'), this.moves);
    new ResizeObserver(() => this.draw()).observe(element);
  }

  /** `frame` has the scene, the spot, the players, their poses and the gap between those. */
  show(frame) {
    if (frame.scene !== this.frame?.scene) this.renderer.forgetTextures();
    this.frame = frame;
    this.bodies = bodiesOf(frame.scene, frame.poses, frame.spot.size);
  }

  /** Sets the camera, the floor and the scale of colours for the clip whose frame is shown. */
  aim(subject, {follows, points, lowest}) {
    const {scene, spot, gap} = this.frame;
    const round = (distance) => roundUp(distance * scene.centimetres) / scene.centimetres;
    Object.assign(this, {subject, follows, camera: new Camera(points, subject.outline(this.frame), gap)});
    const {radius} = this.camera;
    const ground = scene.origin[1];
    const standsOnGround = Math.abs(lowest - ground - 0.4 * radius) < 0.5 * radius;
    this.floor = {
      height: standsOnGround ? ground : lowest,
      radius: 2 * radius,
      square: round(radius / 6),
    };
    this.errorScale = round(0.8 * Math.max(spot.share, scene.tolerance) * spot.size);
    this.element.querySelector('.top').textContent = centimetres(scene, this.errorScale);
    this.element.querySelector('.square').textContent = centimetres(scene, this.floor.square);
  }

  aspect() {
    return this.element.clientWidth / layouts[this.style().layout].length / this.element.clientHeight;
  }

  /** Whether the camera can stay as it is for another clip or engine. */
  suits({follows, points}) {
    return follows === this.follows && this.camera.holds(points, this.aspect());
  }

  draw() {
    if (!this.camera || this.element.clientHeight === 0) return;
    const style = this.style();
    const panes = layouts[style.layout];
    if (this.follows) this.camera.origin = this.subject.middle(this.frame);
    const lens = this.camera.lens(this.aspect());
    const [x, , z] = plus(this.camera.origin, this.camera.centre);
    const layer = (side, _, sides) => ({
      side,
      body: this.bodies[side],
      tint: sides.length > 1 ? sideTints[side] : ownColours,
      errorScale: style.error && (side === 1 || panes.length === 1) ? this.errorScale : 0,
    });
    this.renderer.draw(panes.map((sides) => sides.map(layer)), lens, {...this.floor, centre: [x, this.floor.height, z]});
    drawMarks(this.element.querySelector('svg'), panes, lens, this.frame, style);

    this.element.dataset.layout = style.layout;
    this.element.querySelector('.scale').hidden = !style.error;
    this.element.querySelectorAll('.captions > *').forEach((caption, side) => {
      caption.textContent = this.frame.players[side].caption;
      caption.hidden = !panes.flat().includes(side);
    });
  }
}
