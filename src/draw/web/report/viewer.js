// The viewer's controls. The page has one viewer, which moves to the file that is open.
import {gapFinder} from './gaps.js';
import {poseOf} from './skinning.js';
import {Stage} from './stage.js';
import {Timeline} from './timeline.js';
import {gapSentence} from './words.js';

/** Skinning more than this to plot a clip would be felt, so frames are skipped instead. */
const mostPlottedVertices = 1.5e6;

export class Viewer {
  constructor(element) {
    this.element = element;
    this.form = element.querySelector('form').elements;
    const {layout, error, skeleton, cause, engine, clip} = this.form;
    this.stage = new Stage(element.querySelector('.stage'), () =>
      ({layout: layout.value, error: error.checked && !this.scene.retargeted,
        skeleton: skeleton.checked, cause: cause.checked}));
    this.timeline = new Timeline(element.querySelector('.timeline'), (frame) => this.showFrame(frame));
    this.loads = 0;

    for (const control of [layout, error, skeleton, cause]) {
      control.addEventListener('change', () => this.stage.draw());
    }
    engine.addEventListener('change', () => this.load(this.timeline.recording.times[this.timeline.frame]));
    clip.addEventListener('change', () => this.load());
    this.form.closer.addEventListener('click', () => this.stage.moves.zoom(1.6));
    this.form.further.addEventListener('click', () => this.stage.moves.zoom(1 / 1.6));
    this.form.home.addEventListener('click', () => this.open(this.scene, this.spot));
  }

  /** Goes to a spot's worst moment, in its engine, and aims the camera at it. */
  async open(scene, spot) {
    Object.assign(this, {scene, spot, findGap: gapFinder(scene, spot), needsAim: true});
    const {layout, error, cause, engine, clip} = this.form;
    engine.replaceChildren(...scene.engines.map(({name}, i) => new Option(name, i)));
    clip.replaceChildren(...spot.clips.map((i) => new Option(scene.clips[i].name, i)));
    engine.value = spot.engine;
    clip.value = spot.clip;
    layout.querySelector('[value=source]').textContent = `${scene.caption}, alone`;
    error.parentElement.hidden = engine.parentElement.hidden = scene.retargeted;
    cause.parentElement.hidden = spot.causes.length === 0;
    this.element.querySelector('.omissions').textContent = scene.omissions.join(' ');
    this.timeline.pause();
    await this.load(spot.time);
  }

  /** Takes the chosen clip and engine, at `time` or else at their worst. */
  async load(time) {
    const load = ++this.loads;
    const {scene, spot} = this;
    this.element.setAttribute('aria-busy', true);
    const recording = await scene.recording(this.form.clip.value);
    if (load !== this.loads) return;
    const players = [scene.source, scene.engines[this.form.engine.value]];
    this.form.layout.querySelector('[value=other]').textContent = `${players[1].caption}, alone`;
    const {findGap} = this;
    this.frameAt = (frame) => {
      const poses = players.map((player) => poseOf(player, recording, frame, scene.joints.length));
      return {scene, spot, players, poses, gap: findGap(...poses)};
    };

    const chosen = time === undefined ? null : recording.nearestFrame(time);
    const stride = Math.ceil(recording.times.length * scene.colours.length / 3 / mostPlottedVertices) || 1;
    const sizes = [];
    for (const frame of recording.times.keys()) {
      sizes.push(frame % stride === 0 || frame === chosen ? this.frameAt(frame).gap.size : sizes.at(-1));
    }
    this.mayLoseGap = chosen === null;
    this.timeline.load(recording, sizes, scene.tolerance * spot.size, chosen ?? sizes.indexOf(Math.max(...sizes)));
    this.element.setAttribute('aria-busy', false);
  }

  showFrame(index) {
    const frame = this.frameAt(index);
    this.stage.show(frame);
    // The camera stays put, unless another clip has the subject somewhere else.
    if (this.needsAim || this.mayLoseGap && !this.stage.seesGap()) this.stage.aim();
    this.needsAim = this.mayLoseGap = false;
    this.stage.draw();
    this.element.querySelector('.reading').textContent = gapSentence(frame.scene, frame.gap);
  }
}
