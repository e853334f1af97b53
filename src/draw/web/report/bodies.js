// What there is to draw of a pose: its mesh, or solid bones if it has none.
import {axesOf, distances} from './gaps.js';
import {normalsOf} from './skinning.js';
import {cross, minus, mix, norm, plus, pointAt, times, unit} from './vectors.js';

const octahedron = [0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1, 5, 2, 1, 5, 3, 2, 5, 4, 3, 5, 1, 4];
const boneColour = [0.8, 0.77, 0.7, 1];
const bonePaint = {blends: false, cutoff: 0};

/** Two directions across a bone, which roll with the joint that it starts at. */
function across(direction, axes) {
  const normals = axes.map((axis) => cross(direction, unit(axis)));
  const first = unit(normals.find((normal) => norm(normal) > 0.6) ?? cross(direction, [0.6, 0.48, 0.64]));
  return [first, cross(direction, first)];
}

/** An octahedron for each bone, and a small one at each joint. */
function solidBones(scene, pose, jointErrors, leastSize) {
  const lengths = scene.bones.map(([from, to]) => norm(minus(pointAt(pose.joints, from), pointAt(pose.joints, to))));
  const size = Math.max(leastSize, ...lengths);
  const points = [];
  const errors = [];
  const corners = [];
  const add = (from, to, waist, radius, joint, ends) => {
    const [u, v] = across(unit(minus(to, from)), axesOf(pose, joint));
    const ring = [u, v, times(u, -1), times(v, -1)]
      .map((side) => plus(mix(from, to, waist), times(side, radius)));
    corners.push(...octahedron.map((corner) => corner + errors.length));
    points.push(...[from, ...ring, to].flat());
    errors.push(...Array(5).fill(ends[0]), ends[1]);
  };
  for (const [bone, [parent, child]] of scene.bones.entries()) {
    const [from, to] = [parent, child].map((joint) => pointAt(pose.joints, joint));
    // A node with more children than a hand is a group, whose bones would hide the figure.
    const isGroup = scene.bones.filter(([other]) => other === parent).length > 6;
    const radius = Math.min(0.14 * lengths[bone], (isGroup ? 0.001 : 0.025) * size);
    add(from, to, 0.2, radius, parent, [jointErrors[parent], jointErrors[child]]);
  }
  const reach = size * (scene.joints.length > 20 ? 0.007 : 0.02);
  jointErrors.forEach((error, joint) => {
    const centre = pointAt(pose.joints, joint);
    add(minus(centre, [0, reach, 0]), plus(centre, [0, reach, 0]), 0.5, reach, joint, [error, error]);
  });
  return {
    points: Float32Array.from(points),
    corners: Uint32Array.from(corners),
    groups: [{paint: bonePaint, first: 0, count: corners.length}],
    colours: Float32Array.from(errors.flatMap(() => boneColour)),
    uvs: new Float32Array(2 * errors.length),
    errors: Float32Array.from(errors),
  };
}

/** The bodies of the source and the other, each with its points' distances from their partners. */
export function bodiesOf(scene, poses, size) {
  const [source, other] = poses;
  const errors = distances(source.vertices, other.vertices, other.skin.counts);
  return poses.map((pose) => {
    const {corners, groups} = pose.skin;
    const body = corners.length > 0
      ? {points: pose.vertices, corners, groups, colours: scene.colours, uvs: scene.uvs, errors}
      : solidBones(scene, pose, distances(source.joints, other.joints), size);
    return {...body, normals: normalsOf(body.points, body.corners)};
  });
}
