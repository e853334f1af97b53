// The viewer's controls. The page has one viewer, which moves to the file that is open.
import {framingOf, Subject} from './framing.js';
import {gapFinder} from './gaps.js';
import {poseOf} from './skinning.js';
import {Stage} from './stage.js';
import {Timeline} from './timeline.js';
import {centimetres, gapSentence} from './words.js';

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
    Object.assign(this, {scene, spot, findGap: gapFinder(scene, spot), subject: null, needsAim: true});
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
      const poses = players.map((player) => poseOf(player, recording, frame, scene));
      return {scene, spot, players, poses, gap: findGap(...poses)};
    };

    const chosen = time === undefined ? null : recording.nearestFrame(time);
    if (!this.subject) {
      const worst = this.frameAt(chosen ?? 0);
      this.subject = new Subject(worst);
      this.isSum = scene.spots.length > 1 && spot.measure !== 'axes' && spot.share > scene.tolerance &&
        worst.gap.size > 1.05 * spot.share * spot.size;
    }
    const frames = this.survey(recording, chosen);
    this.framing = framingOf([...new Set(frames)]);
    this.needsAim ||= !this.stage.suits(this.framing);
    // The digits are for frames that were skipped, and for letters that are wider than others.
    this.element.querySelector('.reading').dataset.longest = frames
      .map(({gap}) => `${gapSentence(scene, gap, this.isSum)} 000`).reduce((a, b) => b.length > a.length ? b : a);

    const sizes = frames.map(({gap}) => gap.size);
    const allowed = scene.tolerance * spot.size;
    const limit = scene.retargeted || spot.measure === 'axes'
      ? null : {size: allowed, text: `Tolerance ${centimetres(scene, allowed)}`};
    this.timeline.load(recording, sizes, limit, chosen ?? sizes.indexOf(Math.max(...sizes)));
    this.element.setAttribute('aria-busy', false);
  }

  /** The gap and the character's extent in each frame. One that is skipped repeats the last. */
  survey(recording, chosen) {
    const {length} = recording.times;
    const stride = Math.ceil(length * this.scene.colours.length / 4 / mostPlottedVertices) || 1;
    const frames = [];
    for (let i = 0; i < length; i++) {
      const frame = (i % stride === 0 || i === chosen || i === length - 1) && this.frameAt(i);
      frames.push(frame
        ? {gap: frame.gap, middle: this.subject.middle(frame), outline: this.subject.outline(frame)}
        : frames.at(-1));
    }
    return frames;
  }

  showFrame(index) {
    const frame = this.frameAt(index);
    this.stage.show(frame);
    if (this.needsAim) this.stage.aim(this.subject, this.framing);
    this.needsAim = false;
    this.stage.draw();
    this.element.querySelector('.reading span').textContent = gapSentence(frame.scene, frame.gap, this.isSum);
  }
}
