// Times a crowd beside an AnimationMixer for each character, from clips to bone matrices.
// After ./dev web: node web/crowd/bench.mjs MODEL.glb MODEL.rig [COUNT [CLIP [OTHER_CLIP]]]
import {readFileSync} from 'node:fs';
import {basename} from 'node:path';

import {AnimationMixer, SkinnedMesh} from 'three';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';
import {clone} from 'three/addons/utils/SkeletonUtils.js';

/** @type {typeof import('./src/index.js')} */
const {Crowd} = await import(new URL('../../build/web/package/dist/three.js', import.meta.url).href);

const [glb, rig, given = '200', ...named] = process.argv.slice(2);
if (!glb || !rig) {
  console.error('usage: node web/crowd/bench.mjs MODEL.glb MODEL.rig [COUNT [CLIP [OTHER_CLIP]]]');
  process.exit(2);
}
const count = Number(given);
const frameSeconds = 1 / 60;

const loader = new GLTFLoader().register(() => ({name: 'no textures', loadTexture: async () => /** @type {any} */ (null)}));
const {scene, animations} = await loader.parseAsync(new Uint8Array(readFileSync(glb)).buffer, '');
const [first = animations[0]?.name ?? '', second = animations.find(({name}) => name !== first)?.name] = named;

/** A frame of `count` mixers that play the clips with equal weights. */
function mixers(/** @type {string[]} */ names) {
  const characters = Array.from({length: count}, (_, i) => {
    const root = clone(scene);
    const mixer = new AnimationMixer(root);
    for (const clip of animations.filter(({name}) => names.includes(name))) {
      mixer.clipAction(clip).setEffectiveWeight(1 / names.length).play().time = clip.duration * i / count;
    }
    // A clone has a skeleton for each mesh, and a careful program would share them.
    const skeletons = new Map();
    root.traverse((node) => node instanceof SkinnedMesh && skeletons.set(node.skeleton.boneInverses, node.skeleton));
    return {root, mixer, skeletons: [...skeletons.values()]};
  });
  return () => {
    for (const {root, mixer, skeletons} of characters) {
      mixer.update(frameSeconds);
      root.updateMatrixWorld();
      for (const skeleton of skeletons) skeleton.update();
    }
  };
}

/** The same for a crowd: all of `update`, with root motion, bounds and instance matrices. */
async function crowdOf(/** @type {string[]} */ names) {
  const points = Object.fromEntries(names.map((name, i) => [name, i]));
  const crowd = await Crowd.load(readFileSync(rig ?? ''), {blendSpaces: {both: {points}}, loadImage: () => null});
  for (let i = 0; i < count; i++) {
    crowd.spawn().play(names.length > 1 ? 'both' : first, {start: i / count, fade: 0}).setBlend(0.5);
  }
  return {joints: crowd.joints.length, frame: () => crowd.update(frameSeconds)};
}

/** The median milliseconds of each kind of frame. They take turns, and the first rounds warm up. */
function time(/** @type {(() => void)[]} */ frames) {
  const times = frames.map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < 6; round++) {
    frames.forEach((frame, i) => {
      for (const end = performance.now() + 100; performance.now() < end;) {
        const start = performance.now();
        frame();
        if (round > 1) times[i]?.push(performance.now() - start);
      }
    });
  }
  return times.map((all) => all.sort((a, b) => a - b)[all.length >> 1] ?? NaN);
}

for (const names of second === undefined ? [[first]] : [[first], [first, second]]) {
  const {joints, frame} = await crowdOf(names);
  const [ours = NaN, theirs = NaN] = time([frame, mixers(names)]);
  const each = (/** @type {number} */ milliseconds) => `${(1000 * milliseconds / count).toFixed(2)} µs`;
  console.log(`${basename(rig)}, ${joints} joints, ${names.join(' + ')}: rigor ${each(ours)} a character, ` +
    `three.js ${each(theirs)}: ${(theirs / ours).toFixed(1)} times as fast`);
}
