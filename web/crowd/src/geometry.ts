import {BufferAttribute, BufferGeometry} from 'three';

import type {MeshInfo, MorphInfo} from './rig-info.js';
import {influenceAttributes} from './shader.js';

/** three.js wants an offset for every vertex. */
function denseOffsets(mesh: MeshInfo, morph: MorphInfo, offsets: Float32Array): BufferAttribute {
  const dense = new Float32Array(mesh.positions.length);
  morph.vertices.forEach((vertex, i) => dense.set(offsets.subarray(3 * i, 3 * i + 3), 3 * vertex));
  return new BufferAttribute(dense, 3);
}

export function geometryOf(mesh: MeshInfo): BufferGeometry {
  const most = 4 * influenceAttributes.length;
  if (mesh.influences.length > influenceAttributes.length) {
    throw new RangeError(`rigor: the mesh "${mesh.name}" has more than ${most} bone influences per vertex. ` +
      'Export it with --weights 12');
  }
  const geometry = new BufferGeometry();
  const attributes = [
    ['position', mesh.positions, 3],
    ['normal', mesh.normals, 3],
    ['tangent', mesh.tangents, 4],
    ['uv', mesh.uvs, 2],
    ['uv1', mesh.secondUvs, 2],
    ['color', mesh.colors, 4],
  ] as const;
  for (const [name, values, width] of attributes) {
    if (values.length > 0) geometry.setAttribute(name, new BufferAttribute(values, width));
  }

  // WebGL wants a buffer behind every attribute of integers, even one that the shader skips.
  const sets = mesh.influences.map((words) => new BufferAttribute(words, 4));
  influenceAttributes.forEach((name, i) => geometry.setAttribute(name, sets[i % sets.length] as BufferAttribute));

  // three.js turns a mirrored mesh's faces round by its own matrix, but here the mirror is a bone's.
  for (let i = 0; mesh.mirrored && i < mesh.indices.length; i += 3) mesh.indices.subarray(i, i + 3).reverse();
  geometry.setIndex(new BufferAttribute(mesh.indices, 1));

  geometry.morphTargetsRelative = true;
  if (mesh.morphs.length > 0) {
    geometry.morphAttributes.position = mesh.morphs.map((morph) => denseOffsets(mesh, morph, morph.positions));
  }
  if (mesh.normals.length > 0 && mesh.morphs.some((morph) => morph.normals.length > 0)) {
    geometry.morphAttributes.normal = mesh.morphs.map((morph) => denseOffsets(mesh, morph, morph.normals));
  }
  return geometry;
}
