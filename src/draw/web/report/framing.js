// What the camera must hold, so that the character stays in the picture through a whole clip.
import {dot, minus, norm, plus, pointAt, times} from './vectors.js';

const worldAxes = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
const outlineDirections = [...worldAxes, [1, 1, 1], [1, 1, -1], [1, -1, 1], [1, -1, -1]];

/** A camera that would have to go this many times as far back to hold a clip follows it instead. */
const mostPullBack = 1.5;

export function extentAlong(points, direction) {
  return points.map((point) => dot(point, direction))
    .reduce(([low, high], along) => [Math.min(low, along), Math.max(high, along)], [Infinity, -Infinity]);
}

export function ballAround(points) {
  const centre = worldAxes.map((axis) => extentAlong(points, axis)).map(([low, high]) => (low + high) / 2);
  return {centre, radius: points.reduce((most, point) => Math.max(most, norm(minus(point, centre))), 0) || 1};
}

const drawnPoints = (pose) => pose.skin.corners.length > 0 ? pose.vertices : pose.joints;

/** The points of each side that make up the character. The rest of a level is too far to count. */
export class Subject {
  /** `frame` is the one that shows the spot at its worst. */
  constructor({poses, gap, spot}) {
    const reach = 1.5 * (spot.size + norm(minus(gap.to, gap.from)));
    this.indices = poses.map((pose, side) => {
      const points = drawnPoints(pose);
      const all = points === pose.vertices ? new Set(pose.skin.corners) : Array(points.length / 3).keys();
      return [...all].filter((i) => norm(minus(pointAt(points, i), side === 0 ? gap.from : gap.to)) < reach);
    });
  }

  /** The mean of the source's points, which moves smoothly however the limbs swing. */
  middle({poses, gap}) {
    const [indices] = this.indices;
    const points = drawnPoints(poses[0]);
    const sum = indices.reduce((total, i) => plus(total, pointAt(points, i)), gap.from);
    return times(sum, 1 / (indices.length + 1));
  }

  /** The points that stick out furthest in a frame, and those of its gap. */
  outline({poses, gap}) {
    const extremes = poses.flatMap((pose, side) => outlineDirections.flatMap(([x, y, z]) => {
      const points = drawnPoints(pose);
      let [least, most, lowest, highest] = [Infinity, -Infinity];
      for (const i of this.indices[side]) {
        const along = x * points[3 * i] + y * points[3 * i + 1] + z * points[3 * i + 2];
        if (along < least) [least, lowest] = [along, i];
        if (along > most) [most, highest] = [along, i];
      }
      return lowest === undefined ? [] : [pointAt(points, lowest), pointAt(points, highest)];
    }));
    return [...extremes, gap.from, gap.to, ...gap.tips?.flat() ?? []];
  }
}

/**
 * From the middle and the outline in each frame of a clip: the points to hold, and the lowest that
 * the character goes. If the camera `follows`, the points are measured from the middle.
 */
export function framingOf(frames) {
  const still = frames.flatMap(({outline}) => outline);
  const carried = frames.flatMap(({middle, outline}) => outline.map((point) => minus(point, middle)));
  const follows = ballAround(still).radius > mostPullBack * ballAround(carried).radius;
  return {follows, points: follows ? carried : still, lowest: extentAlong(still, [0, 1, 0])[0]};
}
