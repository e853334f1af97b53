/**
 * Teaches three.js to skin instances. Its four chunks of skinning each gain a branch for an object
 * that is both skinned and instanced, which none of its own is. So every material that can skin can
 * draw a crowd, as can those that three.js picks for shadows, and none of them is changed.
 */
import {ShaderChunk} from 'three';

/** The bone texture has this many matrices in a row, of three texels each. Every WebGL 2 takes that. */
export const matricesPerRow = 512;

/** The attributes that hold a vertex's influences, four in each. */
export const influenceAttributes = ['influences0', 'influences1', 'influences2', 'influences3'];

// three.js sets `boneTexture` and `bindMatrix` for each object, and other uniforms only for each
// material. So `bindMatrix` carries a mesh's two numbers, and crowds can share a material.
const branches = {
  skinning_pars_vertex: /* glsl */ `
    uniform highp sampler2D boneTexture;
    uniform mat4 bindMatrix;  // The size of a palette, and then how many sets of influences there are.
    ${influenceAttributes.map((name) => `attribute highp uvec4 ${name};`).join('\n')}

    // Each column is a row of the matrix.
    mat3x4 weightedBone(highp uint influence) {
      highp uint weight = influence & 65535u;
      if (weight == 0u) return mat3x4(0.0);
      highp int bone = gl_InstanceID * int(bindMatrix[0][0]) + int(influence >> 16);
      ivec2 texel = ivec2(bone % ${matricesPerRow} * 3, bone / ${matricesPerRow});
      return float(weight) / 65535.0 * mat3x4(
        texelFetch(boneTexture, texel, 0),
        texelFetch(boneTexture, texel + ivec2(1, 0), 0),
        texelFetch(boneTexture, texel + ivec2(2, 0), 0));
    }

    mat3x4 weightedBones(highp uvec4 four) {
      return weightedBone(four.x) + weightedBone(four.y) + weightedBone(four.z) + weightedBone(four.w);
    }`,

  skinbase_vertex: /* glsl */ `
    mat3x4 skinRows = mat3x4(0.0);
    ${influenceAttributes.map((name, i) => `if (bindMatrix[0][1] > ${i}.0) skinRows += weightedBones(${name});`)
      .join('\n')}`,

  // The inverse transpose, up to a positive factor. It keeps normals right under any scale.
  skinnormal_vertex: /* glsl */ `
    mat3 skinCofactors = mat3(
      cross(skinRows[1].xyz, skinRows[2].xyz),
      cross(skinRows[2].xyz, skinRows[0].xyz),
      cross(skinRows[0].xyz, skinRows[1].xyz));
    objectNormal = objectNormal * skinCofactors;
    objectNormal *= sign(dot(skinRows[0].xyz, skinCofactors[0])) / max(length(objectNormal), 1e-30);
    #ifdef USE_TANGENT
      objectTangent = vec4(objectTangent, 0.0) * skinRows;
    #endif`,

  skinning_vertex: /* glsl */ `
    transformed = vec4(transformed, 1.0) * skinRows;`,
};

export function addSkinningOfInstances(): void {
  for (const name of Object.keys(branches) as (keyof typeof branches)[]) {
    if (ShaderChunk[name].includes(branches[name])) continue;
    ShaderChunk[name] = `
      #if defined(USE_SKINNING) && defined(USE_INSTANCING)
      ${branches[name]}
      #else
      ${ShaderChunk[name]}
      #endif
    `;
  }
}
