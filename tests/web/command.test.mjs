// `npx rigor`, beside the native command.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import {readFileSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import test from 'node:test';

import {transformSync} from 'esbuild';

import {assertStatus, checkout, installed, native, needsShared, packaged, samples, scratch, shared} from './support.mjs';

test('it prints what the native command prints, and exits as that does', () => {
  const folder = samples();
  for (const args of [
    ['info', 'hero/hero.gltf'],
    ['check', 'hero', 'broken.fbx'],
    ['compare', 'stick.bvh', 'wave.bvh'],
    ['export', 'stick.bvh', 'missing.bvh', '-o', 'out.glb'],
    ['export', 'stick.bvh', '-o', 'out.glb', '--tolerance', 'much'],
  ]) {
    const seen = ({status, stdout, stderr}) => ({status, stdout, stderr});
    assert.deepEqual(seen(packaged(folder, ...args)), seen(native(folder, ...args)));
  }
});

for (const name of ['info_and_pose', 'export', 'export_rig', 'deep_chain']) {
  test(`it passes the native command's ${name}_test.py`, () => {
    const bin = scratch();
    symlinkSync(installed('node_modules/.bin/rigor'), join(bin, 'rigor'));
    symlinkSync(join(process.env.RIGOR_BIN, 'rigor-sample'), join(bin, 'rigor-sample'));
    const env = {...process.env, RIGOR_BIN: bin};
    assertStatus(spawnSync('python3', ['-B', checkout(`tests/cli/${name}_test.py`)], {env, encoding: 'utf8'}), 0);
  });
}

test('the native compare passes its export of the motion capture character', needsShared, () => {
  const folder = scratch();
  const [model, ...clips] = ['arnaud', 'walk', 'run', 'jog', 'crossarms'].map((name) => shared(`models/mocap/${name}.fbx`));
  assertStatus(packaged(folder, 'export', model, ...clips, '-o', 'out.glb', '--for', 'babylon'), 0);
  assertStatus(native(folder, 'compare', model, 'out.glb'), 0);
  for (const clip of clips) assertStatus(native(folder, 'compare', clip, 'out.glb', '--joints-only'), 0);
});

test("Windows paths become those that the command's C library knows", async () => {
  const {code} = transformSync(readFileSync(checkout('web/src/windows-paths.ts'), 'utf8'), {loader: 'ts'});
  const {posixArgument, posixFolder} = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  assert.equal(posixFolder('C:\\Users\\me'), '/Users/me');
  for (const [given, wanted] of [
    ['art\\hero.fbx', 'art/hero.fbx'],
    ['c:\\art\\hero.fbx', '/art/hero.fbx'],
    ['--output=C:\\out.glb', '--output=/out.glb'],
    ['c:land@0.8', 'c:land@0.8'],
  ]) {
    assert.equal(posixArgument(given, 'C:\\Users\\me'), wanted);
  }
});
