// Puts vertices where the library's matrices take them, as an engine's vertex shader would.

function morphed({positions, morphs}, weights) {
  if (weights.every((weight) => weight === 0)) return positions;
  const result = positions.slice();
  morphs.forEach(({vertices, offsets}, morph) => {
    for (let i = 0; weights[morph] !== 0 && i < offsets.length; i++) {
      result[3 * vertices[Math.floor(i / 3)] + i % 3] += weights[morph] * offsets[i];
    }
  });
  return result;
}

/** For each entry, its inverse bind matrix times its node's world matrix. */
function skinningMatrices(palette, world) {
  const matrices = new Float64Array(12 * palette.length);
  palette.forEach(({node, inverseBind}, entry) => {
    for (let i = 0; i < 12; i++) {
      const row = i - i % 3;
      const column = 12 * node + i % 3;
      matrices[12 * entry + i] = inverseBind[row] * world[column] +
        inverseBind[row + 1] * world[column + 3] + inverseBind[row + 2] * world[column + 6] +
        (row === 9 ? world[column + 9] : 0);
    }
  });
  return matrices;
}

/** What a vertex's weights lack of 1 pulls it to the world's `origin`, which is not the scene's. */
function skinned(positions, {palette, counts, entries, weights}, world, origin) {
  const matrices = skinningMatrices(palette, world);
  const result = new Float32Array(positions.length);
  let influence = 0;
  for (let at = 0; at < positions.length; at += 3) {
    let lacking = 1;
    for (const end = influence + counts[at / 3]; influence < end; influence++) {
      lacking -= weights[influence];
      for (let axis = 0, m = 12 * entries[influence]; axis < 3; axis++, m++) {
        result[at + axis] += weights[influence] * (positions[at] * matrices[m] +
          positions[at + 1] * matrices[m + 3] + positions[at + 2] * matrices[m + 6] + matrices[m + 9]);
      }
    }
    for (let axis = 0; axis < 3; axis++) result[at + axis] += lacking * origin[axis];
  }
  return result;
}

/** One player, the source or an engine, in one frame. */
export function poseOf(player, recording, frame, scene) {
  const world = recording.matrices(player.motion, frame);
  const positions = morphed(player.shape, recording.morphWeights(player.motion, frame));
  return {
    world,
    joints: new Float32Array(3 * scene.joints.length).map((_, i) => world[4 * (i - i % 3) + 9 + i % 3]),
    vertices: skinned(positions, player.skin, world, scene.origin),
    skin: player.skin,
  };
}

/** Each vertex's normal is the sum of its triangles'. They do not have unit length. */
export function normalsOf(points, corners) {
  const normals = new Float32Array(points.length);
  for (let i = 0; i < corners.length; i += 3) {
    const a = 3 * corners[i];
    const b = 3 * corners[i + 1];
    const c = 3 * corners[i + 2];
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      const area = (points[b + u] - points[a + u]) * (points[c + v] - points[a + v]) -
        (points[b + v] - points[a + v]) * (points[c + u] - points[a + u]);
      normals[a + axis] += area;
      normals[b + axis] += area;
      normals[c + axis] += area;
    }
  }
  return normals;
}
