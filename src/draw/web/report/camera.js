// A camera that orbits a subject.
import {ballAround, extentAlong} from './framing.js';
import {clamp, cross, dot, minus, mix, norm, plus, times} from './vectors.js';

const halfAngleTangent = 0.22;
const openingPitch = 0.26;

/** The camera's right, its up, and the direction from its target to its eye. */
function basisAt(yaw, pitch) {
  const right = [Math.cos(yaw), 0, -Math.sin(yaw)];
  const back = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
  return [right, cross(back, right), back];
}

/** Seen side on, a gap is at its longest. It is best on the near side of a subject that faces us. */
function clearestAngles(points, centre, gap) {
  const direction = minus(gap.to, gap.from);
  const outwards = minus(gap.from, centre);
  const span = (axis) => extentAlong(points, axis).reduce((low, high) => high - low);
  const views = [openingPitch, 0.7].flatMap((pitch) => Array.from({length: 24}, (_, i) => {
    const yaw = Math.PI * i / 12;
    const [right, up, back] = basisAt(yaw, pitch);
    const sideOn = gap.size > 0 && norm(direction) > 0 ? norm(cross(direction, back)) / norm(direction) : 1;
    const nearness = dot(outwards, back) / (norm(outwards) || 1);
    const area = Math.sqrt(span(right) * span(up) + (span(right) + span(up)) ** 2 / 50);
    const threeQuarter = Math.cos(Math.min(yaw, 2 * Math.PI - yaw) - 0.7);
    const facing = 1 + 0.3 * threeQuarter + 0.15 * nearness;
    return {yaw, pitch, score: Math.min(sideOn, 0.9) ** 2 * area * facing * (pitch === openingPitch ? 1 : 0.7)};
  }));
  return views.reduce((best, view) => view.score > best.score ? view : best);
}

/** How far back the eye must be to see points that are given along its own axes. */
function distanceToFit(seen, aspect, margin) {
  return seen.reduce((most, [x, y, z]) =>
    Math.max(most, z + margin * Math.max(Math.abs(x) / aspect, Math.abs(y)) / halfAngleTangent), 0);
}

export class Camera {
  /** Frames `points`, from an angle that suits `outline` and is across `gap`. */
  constructor(points, outline, gap) {
    Object.assign(this, ballAround(points));
    this.opening = clearestAngles(outline, ballAround(outline).centre, gap);
    this.seen = this.fromOpening(points);
    /** Where the origin of its points and its target is in the world. It follows by moving this. */
    this.origin = [0, 0, 0];
    this.reset();
  }

  fromOpening(points) {
    const basis = basisAt(this.opening.yaw, this.opening.pitch);
    return points.map((point) => basis.map((axis) => dot(minus(point, this.centre), axis)));
  }

  /** Whether its opening view has these points too. */
  holds(points, aspect) {
    return distanceToFit(this.fromOpening(points), aspect, 1.02) <= this.distance(aspect);
  }

  reset() {
    this.yaw = this.opening.yaw;
    this.pitch = this.opening.pitch;
    this.target = this.centre;
    this.zoom = 1;
  }

  orbit(yaw, pitch) {
    this.yaw += yaw;
    this.pitch = clamp(this.pitch + pitch, -1.5, 1.5);
  }

  /** By shares of the picture's height. */
  pan(x, y, aspect) {
    const [right, up] = basisAt(this.yaw, this.pitch);
    const height = 2 * halfAngleTangent * this.distance(aspect) / this.zoom;
    this.target = plus(this.target, plus(times(right, -x * height), times(up, y * height)));
  }

  /** Going in closes on `point`, and going out returns to the whole. */
  zoomBy(factor, point) {
    const zoom = clamp(this.zoom * factor, 0.1, 300);
    const share = zoom > this.zoom ? 1 - (this.zoom / zoom) ** 2 : 1 - zoom / this.zoom;
    this.target = mix(this.target, zoom > this.zoom ? minus(point, this.origin) : this.centre, share);
    this.zoom = zoom;
  }

  /** From the target, such that the opening view fits a picture of this shape. */
  distance(aspect) {
    return Math.max(distanceToFit(this.seen, aspect, 1.25), 2.5 * this.radius);
  }

  /** Zooming narrows the lens, so the eye never enters the subject. */
  lens(aspect) {
    const basis = basisAt(this.yaw, this.pitch);
    const distance = this.distance(aspect);
    const eye = plus(plus(this.origin, this.target), times(basis[2], distance));
    const focal = [this.zoom / halfAngleTangent / aspect, this.zoom / halfAngleTangent];
    return {
      basis, eye, focal, depths: [distance / 20, distance * 20],
      /** From -1 to 1 across the picture and up it, or null for a point behind the eye. */
      project(point) {
        const [x, y, z] = basis.map((axis) => dot(minus(point, eye), axis));
        return z < 0 ? [focal[0] * x / -z, focal[1] * y / -z] : null;
      },
    };
  }
}
