// The play button, and the slider over a plot of the gap through the clip.
import {addMark} from './marks.js';
import {plainNumber} from './words.js';

/** The slider runs over time in this many steps, since frames are not evenly spaced. */
const sliderSteps = 1000;

export class Timeline {
  /** `show` is called with each frame that the reader, or playing, comes to. */
  constructor(element, show) {
    this.element = element;
    this.show = show;
    this.button = element.querySelector('button');
    this.slider = element.querySelector('input');
    this.slider.max = sliderSteps;
    this.request = null;

    this.button.addEventListener('click', () => this.request === null ? this.play() : this.pause());
    this.slider.addEventListener('input', () => {
      this.pause();
      this.seek(this.recording.nearestFrame(this.start + this.length * this.slider.value / sliderSteps));
    });
    this.slider.addEventListener('keydown', (event) => {
      const step = {ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1}[event.key];
      if (!step) return;
      event.preventDefault();
      this.pause();
      if (this.frame + step in this.recording.times) this.seek(this.frame + step);
    });
  }

  /** `sizes` has the gap in each frame. `limit` has the tolerance's `size` and `text`, or is null. */
  load(recording, sizes, limit, frame) {
    const {times: moments} = recording;
    this.recording = recording;
    this.start = moments[0];
    this.length = moments.at(-1) - this.start;
    this.element.hidden = this.length === 0;
    if (this.length === 0) this.pause();

    const top = Math.max(...sizes, 1.25 * (limit?.size ?? 0.001));
    const points = sizes.map((size, i) => `${(moments[i] - this.start) / (this.length || 1)} ${1 - size / top}`);
    const plot = this.element.querySelector('svg');
    plot.replaceChildren();
    addMark(plot, 'path', {class: 'curve b', d: `M0 1L${points.join('L')}L1 1Z`});
    if (limit) addMark(plot, 'path', {class: 'limit quiet', d: `M0 ${1 - limit.size / top}H1`});
    Object.assign(this.element.querySelector('.key'), {hidden: !limit, textContent: limit?.text ?? ''});
    this.seek(frame);
  }

  seek(frame) {
    const time = this.recording.times[frame];
    const reading = `${plainNumber(Number(time.toFixed(3)))} s`;
    this.frame = frame;
    this.slider.value = sliderSteps * (time - this.start) / (this.length || 1);
    this.slider.setAttribute('aria-valuetext', reading);
    this.element.querySelector('.time').textContent = reading;
    this.show(frame);
  }

  play() {
    let time = this.recording.times[this.frame];
    let before = null;
    const tick = (now) => {
      time = this.start + (Math.max(time - this.start, 0) + (now - (before ?? now)) / 1000) % this.length;
      before = now;
      const frame = this.recording.nearestFrame(time);
      if (frame !== this.frame) this.seek(frame);
      this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
    this.button.textContent = 'Pause';
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = null;
    this.button.textContent = 'Play';
  }
}
