/** Skins one character's mesh on the CPU, as the shader does, to find where a ray meets it. */
import {BackSide, type BufferGeometry, DoubleSide, type Ray, type Side, Vector3} from 'three';

import {influenceAttributes} from './shader.js';

const bound = new Vector3();
const offset = new Vector3();
const corners = [new Vector3(), new Vector3(), new Vector3()] as const;
const point = new Vector3();

/** `palette` has twelve numbers for each matrix, and `sets` is how many sets of influences count. */
export function posedVertices(geometry: BufferGeometry, sets: number, palette: Float32Array,
  morphWeights: ArrayLike<number>): Float32Array {
  const positions = geometry.getAttribute('position');
  const influences = influenceAttributes.slice(0, sets).map((name) => geometry.getAttribute(name).array);
  const morphs = (geometry.morphAttributes.position ?? [])
    .map((offsets, i) => ({offsets, weight: morphWeights[i] ?? 0})).filter(({weight}) => weight !== 0);
  const posed = new Float32Array(3 * positions.count);
  for (let vertex = 0; vertex < positions.count; vertex++) {
    bound.fromBufferAttribute(positions, vertex);
    for (const {offsets, weight} of morphs) bound.addScaledVector(offset.fromBufferAttribute(offsets, vertex), weight);
    point.setScalar(0);
    for (const words of influences) {
      for (let k = 4 * vertex; k < 4 * vertex + 4; k++) {
        const influence = words[k] as number;
        const row = (at: number) => offset.fromArray(palette, at).dot(bound) + (palette[at + 3] as number);
        const at = 12 * (influence >>> 16);
        const weight = (influence & 0xffff) / 0xffff;
        if (weight > 0) point.addScaledVector(corners[0].set(row(at), row(at + 4), row(at + 8)), weight);
      }
    }
    point.toArray(posed, 3 * vertex);
  }
  return posed;
}

/** Each triangle that the ray meets from a side that is drawn. */
export function* trianglesMet(ray: Ray, posed: Float32Array, indices: ArrayLike<number>, side: Side) {
  const [a, b, c] = corners;
  for (let i = 0; i < indices.length; i += 3) {
    corners.forEach((corner, k) => corner.fromArray(posed, 3 * (indices[i + k] as number)));
    const met = side === BackSide
      ? ray.intersectTriangle(c, b, a, true, point) : ray.intersectTriangle(a, b, c, side !== DoubleSide, point);
    if (met) yield {point: met.clone(), faceIndex: i / 3};
  }
}
