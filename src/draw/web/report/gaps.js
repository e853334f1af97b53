// How far apart two poses are, and where.
import {minus, norm, plus, pointAt, times} from './vectors.js';

/** The distance between each pair of points. It is 0 for those whose count of weights is. */
export function distances(from, to, counts) {
  return new Float32Array(from.length / 3).map((_, i) => counts?.[i] === 0 ? 0 : Math.sqrt(
    (from[3 * i] - to[3 * i]) ** 2 + (from[3 * i + 1] - to[3 * i + 1]) ** 2 +
    (from[3 * i + 2] - to[3 * i + 2]) ** 2));
}

export const axesOf = (pose, joint) => [0, 1, 2].map((axis) => pointAt(pose.world, 4 * joint + axis));

/** For each vertex, whether a node of the spot's branch moves it. */
function verticesOfBranch({palette, counts, entries}, branch) {
  let end = 0;
  return counts.map((count) => {
    end += count;
    return entries.slice(end - count, end).some((entry) => branch[palette[entry].node] === '1');
  });
}

/** `tips` has the ends of each side's axes, drawn so that the longest of all is `reach` long. */
function axesGap(source, other, joint, reach) {
  const [wanted, got] = [source, other].map((pose) => axesOf(pose, joint));
  const furthest = Math.max(...wanted.map((axis, i) => norm(minus(axis, got[i]))));
  const [from, to] = [source, other].map((pose) => pointAt(pose.joints, joint));
  const scale = reach / (Math.max(...[...wanted, ...got].map(norm)) || 1);
  const tips = [wanted, got].map((axes, side) => axes.map((axis) => plus([from, to][side], times(axis, scale))));
  return {measure: 'axes', joint, from, to, tips, size: furthest / (Math.max(...wanted.map(norm)) || 1)};
}

/**
 * Returns a function from two poses to the spot's gap: its vertex or joint, or its node's axes. A
 * spot that is not pinned to one takes the furthest in each frame. A gap's size is a distance, or
 * for axes a share of the longest.
 */
export function gapFinder(scene, spot) {
  if (scene.retargeted) {
    return (pose) => {
      const at = pointAt(pose.joints, spot.joint ?? 0);
      return {measure: 'joint', joint: spot.joint, from: at, to: at, size: 0};
    };
  }
  if (spot.measure === 'axes' && spot.joint !== null) {
    return (source, other) => axesGap(source, other, spot.joint, 0.3 * spot.size);
  }
  const vertices = spot.measure === 'vertex' ? verticesOfBranch(scene.source.skin, spot.branch) : [];
  const ofVertices = vertices.includes(true);
  const pin = spot.pinned ? spot[ofVertices ? 'vertex' : 'joint'] : null;
  const counts = (ofVertices ? vertices : [...spot.branch].map((digit) => digit === '1'))
    .map((inBranch, i) => pin === null ? inBranch : i === pin);
  return (source, other) => {
    const [from, to] = [source, other].map((pose) => ofVertices ? pose.vertices : pose.joints);
    const all = distances(from, to, ofVertices ? other.skin.counts : null);
    let worst = ofVertices ? counts.indexOf(true) : spot.joint ?? 0;
    for (let i = 0; i < all.length; i++) {
      if (counts[i] && all[i] > all[worst]) worst = i;
    }
    const lacks = ofVertices && other.skin.counts[worst] === 0;
    return {
      measure: ofVertices ? 'vertex' : 'joint',
      isPinned: pin !== null,
      joint: ofVertices ? null : worst,
      from: pointAt(from, worst),
      to: pointAt(lacks ? from : to, worst),
      size: all[worst] ?? 0,
    };
  };
}
