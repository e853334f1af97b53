// rigor/three, as far as it goes without a GPU.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';
import {pathToFileURL} from 'node:url';
import {gzipSync} from 'node:zlib';

import {build} from 'esbuild';

import {writeModel} from './crowd/model.mjs';
import {assertNear, installed, scratch} from './support.mjs';

const folder = scratch();
writeFileSync(join(folder, 'entries.js'), `
  export {Crowd} from 'rigor/three';
  export {Crowd as FullCrowd} from 'rigor/three/full';
  export * as THREE from 'three';`);
const {Crowd, FullCrowd, THREE} = await import(pathToFileURL(join(folder, 'entries.js')));

// Its walk takes 1.2 s over 1.4 m, with a footstep at its start and halfway. Its wave takes 1.2 s too.
const doll = readFileSync(installed('node_modules/rigor/examples/crowd/doll.rig'));
const model = readFileSync(writeModel(folder, 'model'));
const noImages = {loadImage: () => null};

const jointAt = (character, name) =>
  new THREE.Vector3().setFromMatrixPosition(character.getJointMatrix(name, new THREE.Matrix4()));

function run(crowd, seconds) {
  for (let frame = 0; frame < Math.round(50 * seconds); frame++) crowd.update(1 / 50);
}

test('the entry is at most 100 kB gzipped, with its WebAssembly', async (context) => {
  const {outputFiles} = await build({
    stdin: {contents: 'export * from "rigor/three"', resolveDir: folder},
    bundle: true, format: 'esm', external: ['three'], minify: true, write: false,
  });
  const bytes = [outputFiles[0].contents, readFileSync(installed('node_modules/rigor/dist/three.js'))]
    .map((file) => gzipSync(file).length);
  context.diagnostic(`${bytes[0]} bytes once minified, and ${bytes[1]} as it is shipped`);
  assert.ok(Math.max(...bytes) <= 100_000);
});

test('its matrices are the native runtime\'s on the seeded random rigs', async () => {
  const rigs = scratch();
  execFileSync(join(process.env.RIGOR_BIN, 'rigor-random-rigs'), {cwd: rigs});
  const names = readdirSync(rigs).filter((name) => name.endsWith('.rig'));
  assert.equal(names.length, 20);
  for (const name of names) {
    const points = {dense: [0, 0], packed: [1, 0], ragged: [0, 1]};
    const crowd = await Crowd.load(readFileSync(join(rigs, name)), {blendSpaces: {all: {points}}});
    const got = [];
    const record = (seconds) => {
      crowd.update(seconds);
      got.push(...crowd.meshes[0].skeleton.boneTexture.image.data.subarray(0, 5 * 12 * crowd.joints.length));
    };
    for (let i = 0; i < 5; i++) crowd.spawn().play(Object.keys(points)[i % 3], {fade: 0, start: i / 8});
    record(0.125);
    crowd.characters.forEach((character, i) => character.play('all').setBlend([i / 8, 0.25 * (i % 2)]));
    record(0.125);
    record(0.5);

    const wanted = new Float32Array(new Uint8Array(readFileSync(join(rigs, name.replace('.rig', '.matrices')))).buffer);
    assert.equal(got.length, wanted.length);
    for (let at = 0; at < got.length; at += 12) {
      const matrix = wanted.subarray(at, at + 12);
      assertNear(got.slice(at, at + 12), matrix, 1e-4 * Math.max(1, ...matrix.map(Math.abs)));
    }
  }
});

test('root motion moves each character by its own clip, speed, heading and size', async () => {
  const crowd = await Crowd.load(doll, {blendSpaces: {move: ['idle', 'walk', 'run']}});
  const [plain, fast, turned, large, held, blended] = Array.from({length: 6}, () => crowd.spawn().play('walk', {fade: 0}));
  fast.setSpeed(2, {fade: 0});
  turned.position.set(5, 1, 0);
  turned.heading = Math.PI / 2;
  large.scale = 3;
  held.rootMotion = false;
  held.position.x = 2;
  blended.play('move', {fade: 0}).setBlend(2);
  run(crowd, 1.2);
  assertNear([plain, fast, turned, large, held, blended].flatMap(({position}) => position.toArray()),
    [0, 0, 1.4, 0, 0, 2.8, 6.4, 1, 0, 0, 0, 4.2, 2, 0, 0, 0, 0, 2.4], 1e-3);
  assertNear([turned.heading, jointAt(large, 'Hips').z], [Math.PI / 2, 4.2], 1e-3);
});

test('a fade takes a joint to its new pose smoothly, and a layer moves only its own joints', async () => {
  const crowd = await Crowd.load(doll, {layers: {arm: ['RightShoulder']}});
  const [still, faded, cut] = Array.from({length: 3}, () => crowd.spawn().play('idle', {fade: 0}));
  run(crowd, 0.1);
  faded.play('wave', {layer: 'arm', fade: 0.5});
  cut.play('wave', {layer: 'arm', fade: 0});
  const lifts = () => [faded, cut].map((one) => jointAt(one, 'RightHand').y - jointAt(still, 'RightHand').y);
  run(crowd, 0.02);
  assert.ok(lifts()[0] < 0.05 && lifts()[1] > 0.6, `${lifts()}`);
  run(crowd, 0.6);
  assertNear([lifts()[0]], [lifts()[1]], 0.01);
  assertNear(jointAt(cut, 'LeftHand').toArray(), jointAt(still, 'LeftHand').toArray(), 1e-5);
  assert.deepEqual([cut.getMotion(), cut.getMotion('arm'), still.getMotion('arm')], ['idle', 'wave', undefined]);
  assertNear([cut.getProgress('arm')], [0.62 / 1.2], 1e-4);
});

test('each event and each end comes once, and a listener may change the crowd', async () => {
  const crowd = await Crowd.load(doll, {layers: {arm: ['RightShoulder']}});
  const [leaver, walker] = [crowd.spawn().play('walk', {start: 0}), crowd.spawn().play('walk', {start: 0})];
  walker.play('wave', {layer: 'arm', ending: 'once'});
  const heard = [];
  crowd.addEventListener('event', ({character, name, clip}) => {
    heard.push([character === walker, name, clip]);
    if (character === leaver) crowd.despawn(leaver);
  });
  crowd.addEventListener('finished', ({character, motion, layer}) => heard.push([character === walker, motion, layer]));
  run(crowd, 1.1);
  assert.deepEqual(heard.splice(0), [[false, 'LeftFoot', 'walk'], [true, 'LeftFoot', 'walk'], [true, 'RightFoot', 'walk']]);
  run(crowd, 0.5);
  assert.deepEqual(heard.splice(0).sort(), [[true, 'LeftFoot', 'walk'], [true, 'wave', 'arm']]);
  crowd.update(3600);
  assert.equal(heard.length, 16);
  assert.throws(() => leaver.play('run'), /has left its crowd/);
  assert.deepEqual(crowd.characters, [walker]);
});

test('it grows past its memory, and a character keeps its player when others leave', async () => {
  const crowd = await Crowd.load(doll);
  const first = crowd.spawn();
  crowd.update(0);
  const {buffer} = crowd.meshes[0].skeleton.boneTexture.image.data;
  const last = Array.from({length: 3000}, () => crowd.spawn()).at(-1).play('walk', {fade: 0, start: 0});
  assert.equal(buffer.byteLength, 0);
  crowd.update(0.6);
  crowd.despawn(first);
  crowd.update(0.6);
  assertNear(last.position.toArray(), [0, 0, 1.4], 1e-3);
  assert.equal(crowd.meshes[0].count, 3000);
});

test('it draws those that a camera sees, and gives three.js bounds and hits', async () => {
  const crowd = await Crowd.load(doll);
  crowd.position.x = 100;
  const characters = [0, 3, 30].map((x) => {
    const character = crowd.spawn().play('idle', {fade: 0});
    character.position.x = x;
    return character;
  });
  const camera = new THREE.PerspectiveCamera(50);
  camera.position.set(100, 1, 10);
  crowd.update(0.1, camera);
  assert.equal(crowd.meshes[0].count, 2);

  crowd.update(0);
  crowd.updateMatrixWorld();
  const box = new THREE.Box3().setFromObject(crowd);
  assertNear([box.min.x, box.min.y, box.max.x, box.max.y], [99.7, 0, 130.3, 1.8], 0.1);
  assert.ok(crowd.meshes[0].boundingSphere.containsPoint(new THREE.Vector3(30.3, 1.8, 0)));
  const hits = (x, y) =>
    new THREE.Raycaster(new THREE.Vector3(x, y, 10), new THREE.Vector3(0, 0, -1)).intersectObject(crowd);
  assert.equal(hits(103, 1.3)[0].character, characters[1]);
  assertNear([hits(103, 1.3)[0].distance], [9.87], 0.05);
  assert.deepEqual(hits(103.3, 1.75), []);
});

test('a character can hold a morph target at its own weight', async () => {
  const crowd = await Crowd.load(model, noImages);
  const [, held] = [0, 1].map(() => crowd.spawn().play('bend', {fade: 0}));
  const weights = () => {
    crowd.update(0.25);
    const {data} = crowd.getObjectByName('body').morphTexture.image;
    return [data[1], data[3]];
  };
  held.setMorph('wide', 0.9);
  assertNear(weights(), [0.25, 0.9], 1e-3);
  held.setMorph('wide', null);
  assertNear(weights(), [0.5, 0.5], 1e-3);
});

test('a mesh is hidden on the characters whose clip hides a joint above it', async () => {
  const crowd = await Crowd.load(readFileSync(writeModel(folder, 'blinking', {blinks: true})), noImages);
  for (const start of [0.1, 0.6]) crowd.spawn().play('bend', {start, fade: 0});
  const sizes = (name) => [0, 1].map((i) =>
    new THREE.Matrix4().fromArray(crowd.getObjectByName(name).instanceMatrix.array, 16 * i).determinant());
  crowd.update(0.1);
  assert.deepEqual([sizes('hat'), sizes('glove')], [[1, 0], [1, 1]]);
  crowd.update(0.5);
  assert.deepEqual(sizes('hat'), [0, 1]);
});

test('clips come from other files, and with the full entry from other bodies', async () => {
  const body = readFileSync(writeModel(folder, 'body', {flags: ['--clip', 'twist']}));
  const flags = ['--clip', 'bend', '--clips-only'];
  const clips = readFileSync(writeModel(folder, 'clips', {flags}));
  const taller = readFileSync(writeModel(folder, 'taller', {flags, boneLength: 0.5}));
  const played = async (Kind, rig, ...clips) => {
    const crowd = await Kind.load(rig, {clips, ...noImages});
    const character = crowd.spawn().play('bend', {fade: 0});
    crowd.update(0.8);
    return [...jointAt(character, 'bone5'), crowd.getObjectByName('body').morphTexture.image.data[1]];
  };
  const wanted = await played(Crowd, model);
  assertNear(await played(Crowd, body, new Blob([clips])), wanted, 1e-3);
  assertNear(await played(FullCrowd, body, taller), wanted, 1e-3);
  await assert.rejects(played(Crowd, body, taller), /clips\[0\]: its skeleton is not the character's.*three\/full/);
  await assert.rejects(Crowd.load(clips), /has no meshes/);
});

test('with the full entry, a planted foot keeps still while its character turns', async () => {
  const crowd = await FullCrowd.load(doll);
  const characters = [true, false].map((footLock) => Object.assign(crowd.spawn().play('idle', {fade: 0}), {footLock}));
  run(crowd, 0.5);
  const before = jointAt(characters[0], 'LeftToe');
  for (const character of characters) character.heading = 0.3;
  run(crowd, 0.04);
  const [locked, free] = characters.map((character) => jointAt(character, 'LeftToe').distanceTo(before));
  assert.ok(locked < 0.005 && free > 0.04, `${locked} and ${free}`);
  await assert.rejects(async () => (await Crowd.load(doll)).spawn().footLock = true, /rigor\/three\/full/);
});

test('a wrong file or option is refused with its cause', async () => {
  for (const [rig, options, cause] of [
    [new File([doll.subarray(0, 999)], 'hero.rig'), {}, /cannot load hero.rig: .*cut short/],
    [Buffer.from('glTF\x02\0\0\0'), {}, /npx rigor export/],
    [undefined, {}, /no address, Blob or bytes/],
    [doll, {blendSpaces: {move: ['walk', 'sprint']}}, /no clip is called "sprint". The crowd has "walk", "run"/],
    [doll, {blendSpaces: {move: ['idle', 'wave']}}, /'idle' and 'wave' travel alike/],
    [doll, {layers: {upper: ['Chest']}}, /no joint is called "Chest"/],
    [model, {loadImage: () => Promise.reject(new Error('too dark'))}, /cannot decode the image.*too dark/],
  ]) await assert.rejects(Crowd.load(rig, options), cause);
});

test('a wrong call throws, and the crowd plays on until it is disposed of', async () => {
  const crowd = await Crowd.load(doll);
  const character = crowd.spawn().play('walk', {fade: 0});
  for (const [call, cause] of [
    [() => character.play('fly'), /no clip or blend space is called "fly"/],
    [() => character.play('run', {layer: 'arm'}), /no layer is called "arm". The crowd has none/],
    [() => character.play('run', {fade: -1}), /fade must be a finite number of 0 or more/],
    [() => character.play('run', {start: 2}), /start must be a finite number from 0 to 1/],
    [() => character.setSpeed(NaN), /speed must be/],
    [() => character.setBlend(), /the blend must be/],
    [() => character.setMorph('smile', 1), /no morph target/],
    [() => crowd.update(), /the time of an update must be/],
    [() => crowd.update(character.scale = 0), /a positive scale/],
    [() => crowd.clone(), /Call Crowd.load/],
  ]) assert.throws(call, cause);
  character.scale = 1;
  crowd.update(1.2);
  assertNear(character.position.toArray(), [0, 0, 1.4], 1e-3);
  crowd.dispose();
  for (const call of [() => crowd.update(0), () => crowd.spawn(), () => character.play('run')]) {
    assert.throws(call, /disposed of/);
  }
});
