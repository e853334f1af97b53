// What is drawn over the bodies, in SVG: the skeleton, the cause and the gap.
import {clamp, pointAt} from './vectors.js';
import {gapSize} from './words.js';

/** Adds a child to an SVG element. */
export function addMark(parent, tag, attributes, text = '') {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  parent.append(element);
  return element;
}

/** Draws in one pane, by points of the world. */
class Pen {
  constructor(svg, lens, left, width, height) {
    Object.assign(this, {lens, width, height, labels: []});
    this.svg = addMark(svg, 'svg', {x: left, width, height});
  }

  pixel(point) {
    const seen = this.lens.project(point);
    return seen && [(1 + seen[0]) * this.width / 2, (1 - seen[1]) * this.height / 2];
  }

  lines(pairs, classes) {
    const ends = pairs.map((pair) => pair.map((point) => this.pixel(point)));
    const d = ends.filter(([from, to]) => from && to).map(([from, to]) => `M${from}L${to}`).join('');
    addMark(this.svg, 'path', {class: 'halo', d});
    addMark(this.svg, 'path', {class: classes, d});
  }

  ring(point, r, classes) {
    const [cx, cy] = this.pixel(point) ?? [-99, -99];
    for (const name of ['halo', classes]) addMark(this.svg, 'circle', {class: name, cx, cy, r});
  }

  /** Above the point, inside the pane, and clear of earlier labels. */
  label(point, text, classes) {
    const at = this.pixel(point);
    if (!at || at[0] < 0 || at[0] > this.width || at[1] < 0 || at[1] > this.height) return;
    const leader = addMark(this.svg, 'path', {class: `leader ${classes}`});
    const element = addMark(this.svg, 'text', {class: `label ${classes}`}, text);
    const half = Math.min(element.getComputedTextLength(), this.width - 8) / 2;
    if (2 * half < element.getComputedTextLength()) {
      element.setAttribute('textLength', 2 * half);
      element.setAttribute('lengthAdjust', 'spacingAndGlyphs');
    }
    const x = clamp(at[0], half + 4, this.width - half - 4);
    const isFree = (y) => y > 44 && y < this.height - 40 && this.labels.every((other) =>
      Math.abs(other.y - y) > 16 || Math.abs(other.x - x) > other.half + half + 4);
    const y = [-20, 30, -38, 48, -56, 66].map((rise) => at[1] + rise).find(isFree) ?? at[1];
    this.labels.push({x, y, half});
    element.setAttribute('x', x);
    element.setAttribute('y', y);
    leader.setAttribute('d', `M${at}V${y < at[1] ? y + 4 : y - 12}`);
  }
}

const sideTones = ['a', 'b'];

/** The source's axes are dashed where both are drawn. */
function drawAxes(pen, {from, to, tips}, sides) {
  for (const side of sides) {
    const dashed = side === 0 && sides.length > 1 ? ' guide' : '';
    tips[side].forEach((tip, i) => pen.lines([[[from, to][side], tip]], `axis ${'xyz'[i]}${dashed}`));
  }
}

/** `panes` has, for each pane, the sides that it shows: 0 for the source, 1 for the other. */
export function drawMarks(svg, panes, lens, {scene, spot, poses, gap}, shown) {
  svg.replaceChildren();
  const width = svg.clientWidth / panes.length;
  panes.forEach((sides, pane) => {
    const pen = new Pen(svg, lens, pane * width, width, svg.clientHeight);
    const jointOf = (side, joint) => pointAt(poses[side].joints, joint);
    for (const side of shown.skeleton ? sides : []) {
      pen.lines(scene.bones.map((bone) => bone.map((joint) => jointOf(side, joint))),
        `skeleton ${sideTones[side]}`);
    }
    if (gap.measure === 'axes') drawAxes(pen, gap, sides);
    if (gap.size > 0) {
      if (sides.includes(1)) pen.lines([[gap.from, gap.to]], 'gap');
      pen.ring(gap.from, 4, 'ring a');
      if (sides.includes(1)) {
        pen.ring(gap.to, 4, 'ring b');
        pen.label(gap.to, gapSize(scene, gap), 'distance');
      }
    }
    for (const {joint, label} of shown.cause && pane === 0 ? spot.causes : []) {
      pen.ring(jointOf(sides[0], joint), 7, 'ring cause turn');
      pen.label(jointOf(sides[0], joint), label, 'turn');
    }
  });
}
