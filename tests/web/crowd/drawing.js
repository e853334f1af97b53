// Runs in the browser. It draws model.rig as a crowd, and model.gltf with a mixer for each character.
import {Crowd} from 'rigor/three';
import * as THREE from 'three';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';
import {clone} from 'three/addons/utils/SkeletonUtils.js';

const size = 96;
const renderer = new THREE.WebGLRenderer();
renderer.setSize(size, size);
renderer.shadowMap.enabled = true;
const gltf = await new GLTFLoader().loadAsync('model.gltf');

/** The last stands out of view, between the sun and the others. */
const cast = [
  {clips: ['bend'], start: 0.6, position: [-0.8, 0, 0], heading: 0.4, scale: 1},
  {clips: ['twist'], start: 0.5, position: [0.9, 0, -0.5], heading: -2, scale: 0.7},
  {clips: ['bend', 'twist'], start: 0.2, position: [0.2, 0, 0.8], heading: 3, scale: 1.1},
  {clips: ['bend'], start: 0, position: [12, 0, 0], heading: 0, scale: 1.5},
];
const seconds = 0.25;

/** Hidden characters come first, so that the cast's numbers are not those of their instances. */
async function crowdOfCast(extras = 0) {
  const crowd = await Crowd.load('model.rig', {blendSpaces: {both: {points: {bend: 0, twist: 1}}}});
  crowd.spawn().visible = false;
  for (let i = 0; i < extras; i++) crowd.spawn();
  for (const {clips, start, position, heading, scale} of cast) {
    const character = Object.assign(crowd.spawn(), {heading, scale});
    character.position.fromArray(position);
    character.play(clips.length > 1 ? 'both' : clips[0], {start, fade: 0}).setBlend(0.5);
  }
  crowd.update(seconds);
  return crowd;
}

const clonesOfCast = () => cast.map(({clips, start, position, heading, scale}) => {
  const root = clone(gltf.scene);
  root.position.fromArray(position);
  root.rotation.y = heading;
  root.scale.setScalar(scale);
  const mixer = new THREE.AnimationMixer(root);
  for (const name of clips) mixer.clipAction(THREE.AnimationClip.findByName(gltf.animations, name)).play();
  mixer.update(start + seconds);
  root.updateMatrixWorld();
  return root;
});

function pixelsOf(scene, camera, width, height, Type) {
  const type = Type === Float32Array ? THREE.FloatType : THREE.UnsignedByteType;
  const target = new THREE.WebGLRenderTarget(width, height, {type});
  const pixels = new Type(4 * width * height);
  renderer.setRenderTarget(target);
  try {
    renderer.render(scene, camera);
    renderer.readRenderTargetPixels(target, 0, 0, width, height, pixels);
  } finally {
    target.dispose();
  }
  return pixels;
}

/** What a built-in material's vertex shader makes of each vertex: a row of positions or normals for each instance. */
const probe = Object.assign(new THREE.MeshLambertMaterial(), {
  uniforms: {probed: {value: new THREE.Vector3()}},
  onBeforeCompile(shader) {
    Object.assign(shader.uniforms, this.uniforms);
    shader.vertexShader = `uniform vec3 probed; flat out vec3 result;\n${shader.vertexShader.replace(/}\s*$/, `
      result = probed.z > 0.0 ? normalize(transformedNormal) : mvPosition.xyz;
      gl_Position = vec4((vec2(gl_VertexID, gl_InstanceID) + 0.5) / probed.xy * 2.0 - 1.0, 0.0, 1.0);
      gl_PointSize = 1.0; }`)}`;
    shader.fragmentShader = 'flat in vec3 result; void main() { gl_FragColor = vec4(result, 1.0); }';
  },
  blending: THREE.NoBlending,
});

function drawnVertices(mesh, instances, normals) {
  const {count} = mesh.geometry.attributes.position;
  Object.assign(mesh, {material: probe, isMesh: false, isPoints: true, frustumCulled: false});
  probe.uniforms.probed.value.set(count, instances, normals ? 1 : 0);
  const pixels = pixelsOf(mesh, new THREE.PerspectiveCamera(), count, instances, Float32Array);
  return Array.from({length: count * instances}, (_, i) => new THREE.Vector3().fromArray(pixels, 4 * i));
}

/** three.js reads four weights, so this adds up both sets of them over its bones. */
function verticesOfEightWeights({geometry: {attributes}, skeleton}) {
  return Array.from({length: attributes.position.count}, (_, i) => {
    const sum = new THREE.Vector3();
    for (const [joints, weights] of [[attributes.skinIndex, null], [attributes.joints_1, attributes.weights_1]]) {
      for (let k = 0; k < 4; k++) {
        const rest = [0, 1, 2, 3].reduce((left, n) => left - attributes.weights_1.getComponent(i, n), 1);
        const weight = weights ? weights.getComponent(i, k) : attributes.skinWeight.getComponent(i, k) * rest;
        const joint = joints.getComponent(i, k);
        sum.addScaledVector(new THREE.Vector3().fromBufferAttribute(attributes.position, i)
          .applyMatrix4(skeleton.boneInverses[joint]).applyMatrix4(skeleton.bones[joint].matrixWorld), weight);
      }
    }
    return sum;
  });
}

/** For each mesh, how far the crowd's vertices are from the mixers'. The cast's matrices are rows into the texture. */
export async function vertexGaps() {
  const extras = 70;
  const crowd = await crowdOfCast(extras);
  const clones = clonesOfCast();
  const gaps = {};
  for (const mesh of crowd.meshes) {
    const theirs = clones.map((root) => root.getObjectByName(mesh.name));
    const gap = (wanted, normals) => {
      const got = drawnVertices(mesh, extras + cast.length, normals).slice(-wanted.length);
      return Math.max(...wanted.map((point, i) => point.distanceTo(got[i])));
    };
    const drawn = (normals) => theirs.flatMap((one) => drawnVertices(one, 1, normals));
    gaps[mesh.name] = mesh.name === 'cape'
      ? {position: gap(theirs.flatMap(verticesOfEightWeights), false)}
      : {position: gap(drawn(false), false), normal: gap(drawn(true), true)};
  }
  crowd.dispose();
  return gaps;
}

const camera = new THREE.PerspectiveCamera(35);
camera.position.set(0, 3, 5);
camera.lookAt(0, 0.6, 0);

const sun = new THREE.DirectionalLight(0xffffff, 6);
sun.position.set(30, 4, 0);
sun.castShadow = true;
sun.shadow.normalBias = 0.05;
const ground = new THREE.Mesh(new THREE.PlaneGeometry(9, 9).rotateX(-Math.PI / 2), new THREE.MeshLambertMaterial());
ground.receiveShadow = true;
const stage = new THREE.Scene().add(sun, ground, new THREE.AmbientLight(0xffffff, 0.7));

function picture(...objects) {
  for (const object of objects) stage.add(object);
  const pixels = pixelsOf(stage, camera, size, size, Uint8Array);
  stage.remove(...objects);
  return pixels;
}

/** The share of pixels that plainly differ. */
const difference = (a, b) => new Set([...a.keys()].filter((i) => Math.abs(a[i] - b[i]) > 12).map((i) => i >> 2)).size /
  size ** 2;

/** Lit and shadowed pictures of the crowd, each beside that of the mixers. */
export async function pictureGaps() {
  const clones = clonesOfCast();
  for (const root of clones) root.traverse((node) => Object.assign(node, {castShadow: true, visible: node.name !== 'cape'}));
  const wanted = picture(...clones);
  const memory = {...renderer.info.memory};

  const crowd = await crowdOfCast();
  for (const character of crowd.characters) character.setMeshVisible('cape', false);
  crowd.castShadow = true;
  crowd.update(0, camera);
  const seen = {whole: difference(picture(crowd), wanted), inView: crowd.meshes[0].count};

  // It outgrows its buffers and its memory while they are in use.
  for (let i = 0; i < 3000; i++) crowd.spawn().visible = false;
  seen.beforeUpdate = difference(picture(crowd), wanted);
  crowd.update(0, camera);
  seen.grown = difference(picture(crowd), wanted);

  crowd.characters[cast.length].visible = false;
  crowd.update(0, camera);
  seen.withoutFarShadow = difference(picture(crowd), wanted);

  // One material serves the crowd, the mixers' meshes and the ground.
  stage.overrideMaterial = new THREE.MeshNormalMaterial();
  seen.overridden = difference(picture(crowd), picture(...clones));
  stage.overrideMaterial = null;

  const {maxTextureSize} = renderer.capabilities;
  renderer.capabilities.maxTextureSize = 2048;
  try {
    picture(crowd);
  } catch ({message}) {
    seen.tooMany = message;
  }
  renderer.capabilities.maxTextureSize = maxTextureSize;

  crowd.dispose();
  seen.leaked = ['geometries', 'textures'].map((kind) => renderer.info.memory[kind] - memory[kind]);
  return seen;
}
