// A small glTF character with all that a crowd must draw, and its .rig.
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {crc32, deflateSync} from 'node:zlib';

import {BoxGeometry, CylinderGeometry, Euler, Matrix4, Quaternion} from 'three';

import {assertStatus, native} from '../support.mjs';

const bones = 6;
const turn = (x, y, z) => new Quaternion().setFromEuler(new Euler(x, y, z)).toArray();
const dataUri = (type, bytes) => `data:${type};base64,${Buffer.from(bytes).toString('base64')}`;

/** Two pixels by two: red and green over blue and white. */
function png() {
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), chunk('IHDR', [0, 0, 0, 2, 0, 0, 0, 2, 8, 2, 0, 0, 0]),
    chunk('IDAT', deflateSync(Uint8Array.of(0, 255, 0, 0, 0, 255, 0, 0, 0, 0, 255, 255, 255, 255))), chunk('IEND', [])]);
}

class Gltf {
  asset = {version: '2.0'};

  add(kind, item) {
    return (this[kind] ??= []).push(item) - 1;
  }

  accessor(values, width, Type = Float32Array) {
    const data = Type.from(values);
    const {byteLength} = data;
    const buffer = this.add('buffers', {byteLength, uri: dataUri('application/octet-stream', data.buffer)});
    const columns = Array.from({length: width}, (_, k) => data.filter((_, i) => i % width === k));
    return this.add('accessors', {
      bufferView: this.add('bufferViews', {buffer, byteLength}),
      componentType: {1: 5121, 2: 5123, 4: 5126}[Type.BYTES_PER_ELEMENT],
      count: data.length / width,
      type: {1: 'SCALAR', 16: 'MAT4'}[width] ?? `VEC${width}`,
      min: columns.map((column) => Math.min(...column)),
      max: columns.map((column) => Math.max(...column)),
    });
  }

  /** Each vertex follows `weights` joints, and most closely those at its own height. */
  mesh(name, geometry, weights, primitive = {}) {
    const {position, normal, uv} = geometry.attributes;
    const attributes = {
      POSITION: this.accessor(position.array, 3),
      NORMAL: this.accessor(normal.array, 3),
      TEXCOORD_0: this.accessor(uv.array, 2),
    };
    const influences = Array.from({length: position.count}, (_, i) => {
      const near = Array.from({length: bones}, (_, joint) => [joint, 1 / (1 + Math.abs(position.getY(i) / 0.3 - joint))])
        .sort((a, b) => b[1] - a[1]).slice(0, weights);
      const sum = near.reduce((total, [, weight]) => total + weight, 0);
      return [...near.map(([joint, weight]) => [joint, weight / sum]), [0, 0], [0, 0]];
    });
    for (let set = 0; 4 * set < weights; set++) {
      const fours = influences.flatMap((all) => all.slice(4 * set, 4 * set + 4));
      attributes[`JOINTS_${set}`] = this.accessor(fours.map(([joint]) => joint), 4, Uint16Array);
      attributes[`WEIGHTS_${set}`] = this.accessor(fours.map(([, weight]) => weight), 4);
    }
    const indices = this.accessor(geometry.index.array, 1, Uint16Array);
    return this.add('meshes', {name, primitives: [{attributes, indices, material: 0, ...primitive}]});
  }

  /** Each track is a node, a path, and its values at 0 and at 1 s. */
  clip(name, tracks) {
    this.add('animations', {
      name,
      channels: tracks.map(([node, path], sampler) => ({sampler, target: {node, path}})),
      samplers: tracks.map(([, , from, to]) =>
        ({input: this.accessor([0, 1], 1), output: this.accessor([...from, ...to], from.length)})),
    });
  }
}

/**
 * A column of six bones. `body` is skinned and textured, and has a morph target. `cape` has another skin, with six
 * weights a vertex. `hat` and `glove` are rigid: the one is stretched unevenly, and the other mirrored.
 */
function model(boneLength, blinks) {
  const file = new Gltf();
  file.add('images', {uri: dataUri('image/png', png())});
  file.add('textures', {source: 0, sampler: file.add('samplers', {magFilter: 9728})});
  const extensions = {KHR_texture_transform: {offset: [0.2, 0.1], rotation: 0.5, scale: [2, 2]}};
  file.extensionsUsed = ['KHR_animation_pointer', 'KHR_node_visibility', 'KHR_texture_transform'];
  file.add('materials', {
    pbrMetallicRoughness: {metallicFactor: 0, baseColorTexture: {index: 0, extensions}},
    normalTexture: {index: 0, scale: 0.4},
  });
  file.add('materials', {pbrMetallicRoughness: {metallicFactor: 0, baseColorFactor: [1, 0.5, 0.1, 1]}});
  const joints = Array.from({length: bones}, (_, i) => file.add('nodes',
    {name: `bone${i}`, translation: [0, i > 0 ? boneLength : 0, 0], children: i + 1 < bones ? [i + 1] : []}));
  const skin = (z) => file.add('skins', {joints, inverseBindMatrices: file.accessor(
    joints.flatMap((i) => new Matrix4().makeTranslation(0, -boneLength * i, z).elements), 16)});

  const tube = new CylinderGeometry(0.15, 0.2, 1.5, 6, 5, true).translate(0, 0.75, 0);
  const targets = [{POSITION: file.accessor(tube.attributes.position.array.map((v, i) => i % 3 === 0 ? v : 0), 3)}];
  const body = file.add('nodes', {name: 'body', skin: skin(0), mesh: file.mesh('body', tube, 4, {targets})});
  file.meshes[0].extras = {targetNames: ['wide']};
  const cape = file.add('nodes', {name: 'cape', skin: skin(-0.3), mesh: file.mesh('cape', tube, 6)});
  const lump = new BoxGeometry(0.3, 0.3, 0.3).rotateZ(0.7).rotateX(0.5).translate(0.3, 0, 0);
  const rigid = (name, parent, scale) => file.nodes[parent].children.push(
    file.add('nodes', {name, scale, mesh: file.mesh(name, lump, 0, {material: 1})}));
  rigid('hat', 5, [1, 0.4, 2]);
  rigid('glove', 3, [-1, 1, 1]);
  file.scene = file.add('scenes', {nodes: [0, body, cape]});

  const swing = (from, to) => joints.slice(1).map((joint) => [joint, 'rotation', from, to]);
  file.clip('bend', [...swing(turn(0, 0, -0.2), turn(0, 0, 0.3)), [body, 'weights', [0], [1]]]);
  file.clip('twist', [...swing(turn(0.1, 0, 0), turn(-0.2, 0.5, 0)), [body, 'weights', [0.5], [0]]]);
  if (blinks) {
    // The joint that carries the hat is hidden for the second half of the clip.
    const target = (name, value) => ({extensions: {[name]: value}});
    Object.assign(file.nodes[5], target('KHR_node_visibility', {visible: true}));
    const pointer = '/nodes/5/extensions/KHR_node_visibility/visible';
    const [{channels, samplers}] = file.animations;
    channels.push({sampler: samplers.length, target: {path: 'pointer', ...target('KHR_animation_pointer', {pointer})}});
    samplers.push({input: file.accessor([0, 0.5], 1), output: file.accessor([1, 0], 1, Uint8Array), interpolation: 'STEP'});
  }
  return file;
}

/** Writes NAME.gltf in `folder`, and exports NAME.rig from it. */
export function writeModel(folder, name, {flags = [], boneLength = 0.3, blinks = false} = {}) {
  writeFileSync(join(folder, `${name}.gltf`), JSON.stringify(model(boneLength, blinks)));
  assertStatus(native(folder, 'export', `${name}.gltf`, '-o', `${name}.rig`, ...flags), 0);
  return join(folder, `${name}.rig`);
}
