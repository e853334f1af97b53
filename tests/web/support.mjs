// What the web's tests share. tests/web/run has installed the package in RIGOR_INSTALLED.
import assert from 'node:assert/strict';
import {execFileSync, spawnSync} from 'node:child_process';
import {existsSync, mkdtempSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';

import {chromium as playwright} from 'playwright-core';
import * as THREE from 'three';
import {MeshoptDecoder} from 'three/addons/libs/meshopt_decoder.module.js';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

export const checkout = (...parts) => join(fileURLToPath(new URL('../..', import.meta.url)), ...parts);
export const installed = (...parts) => join(process.env.RIGOR_INSTALLED, ...parts);
export const shared = (...parts) => checkout('../shared', ...parts);
export const needsShared = {skip: !existsSync(shared()) && 'there is no ../shared'};

/** A new folder inside the project that has the package. */
export const scratch = () => mkdtempSync(installed('scratch-'));

/** A new folder with the files of samples.py. */
export function samples() {
  const folder = scratch();
  execFileSync('python3', ['-B', checkout('tests/web/samples.py'), folder]);
  return folder;
}

const command = (program) => (cwd, ...args) => spawnSync(program, args, {cwd, encoding: 'utf8', maxBuffer: 2 ** 28});
export const native = command(join(process.env.RIGOR_BIN, 'rigor'));
export const packaged = command(installed('node_modules/.bin/rigor'));

export function assertStatus(run, status) {
  assert.equal(run.status, status, run.stdout + run.stderr);
}

export function assertNear(got, wanted, tolerance) {
  assert.ok(wanted.every((value, i) => Math.abs(got[i] - value) <= tolerance), `${got} is not ${wanted}`);
}

/** Debian's, with WebGL in software and no traffic of its own. */
export function chromium() {
  return playwright.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium'], {encoding: 'utf8'}).trim(),
    args: ['--enable-unsafe-swiftshader', '--disable-quic', '--disable-background-networking',
      '--disable-component-update', '--disable-sync', '--no-first-run'],
  });
}

/** A GLB in three.js, without its textures. `place` is where a node is at a time of a clip. */
export async function inThree(bytes) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  loader.register(() => ({name: 'no textures', loadTexture: () => Promise.resolve(null)}));
  const {scene, animations, parser} = await loader.parseAsync(new Uint8Array(bytes).buffer, '');
  const place = (clip, node, time) => {
    const mixer = new THREE.AnimationMixer(scene);
    const action = mixer.clipAction(animations.find(({name}) => name === clip)).play();
    action.time = time;
    mixer.update(0);
    const position = scene.getObjectByName(node).getWorldPosition(new THREE.Vector3()).toArray();
    mixer.stopAllAction();
    return position;
  };
  return {json: parser.json, place, clips: Object.fromEntries(animations.map(({name, duration}) => [name, duration]))};
}
