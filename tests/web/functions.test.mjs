// `check`, `compare` and `export` on bytes, in Node and in a browser.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import {readFileSync, writeFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import {join} from 'node:path';
import test from 'node:test';

import {buildSync} from 'esbuild';

import {assertNear, assertStatus, checkout, chromium, installed, inThree, samples} from './support.mjs';

const rigor = await import(createRequire(installed('any.js')).resolve('rigor'));
const folder = samples();
const read = (...paths) => Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path))]));
const hero = read('hero/hero.gltf', 'hero/moves.gltf', 'hero/skins/dark skin.png');

/** The tip is at (0, 1, 0) where matrices are multiplied, and at (0, 2, 0) in Unreal. */
const elbow = (scale) => JSON.stringify({asset: {version: '2.0'}, nodes: [
  {name: 'upper', scale: [scale, 1, 1], children: [1]},
  {name: 'fore', rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2], children: [2]},
  {name: 'tip', translation: [1, 0, 0]},
]});

test('export takes the first model, its texture and the clips of the others', async () => {
  const stages = new Set();
  const before = structuredClone(hero);
  const result = await rigor.export(hero, {onProgress: (stage) => stages.add(stage)});
  assert.equal(result.passed, true);
  const {json, clips, place} = await inThree(result.bytes);
  assert.deepEqual(clips, {Walk: 2, Bow: 1});
  assert.equal(json.images.length, 1);
  assertNear(place('Walk', 'Hips', 1.5), [0, 0.82, 1.8], 0.002);
  assert.deepEqual([...stages], ['reading', 'merging', 'exporting']);
  assert.deepEqual(structuredClone(hero), before);
});

test("options are the command's flags, and other outputs come back by name", async () => {
  const options = {clip: ['-go=Walk@0.5:1.5'], inPlace: true, rootMotion: false, for: ['three', 'bevy']};
  const result = await rigor.export(hero, {...options, html: 'page.html', output: 'out/b.glb'});
  assert.deepEqual(Object.keys(result.files).sort(), ['out/b.glb', 'page.html']);
  assert.deepEqual(result.report.engines.map(({engine}) => engine), ['three', 'bevy']);
  const {clips, place} = await inThree(result.bytes);
  assert.deepEqual(clips, {'-go': 1});
  assertNear(place('-go', 'Hips', 0.9), place('-go', 'Hips', 0.1), 0.01);
});

test('a difference is a result that has not passed', async () => {
  const checked = await rigor.check({'elbow.gltf': elbow(2)}, {for: 'unreal'});
  assert.equal(checked.passed, false);
  assertNear([checked.report.files[0].engines[0].joint_distance], [1], 1e-5);

  const files = {'a.gltf': elbow(1), 'b.gltf': elbow(1).replace('[1,0,0]', '[1.5,0,0]')};
  assert.equal((await rigor.compare(files, 'a.gltf', 'a.gltf')).passed, true);
  assert.equal((await rigor.compare(files, 'a.gltf', 'b.gltf')).passed, false);
});

test('bad input and unknown options throw, with the cause', async () => {
  await assert.rejects(rigor.export(read('broken.fbx')), {name: 'RigorError', message: /^broken\.fbx: /});
  await assert.rejects(rigor.check(read('broken.fbx')), {name: 'RigorError', message: /^broken\.fbx: /});
  await assert.rejects(rigor.export(hero, {inplace: true}), {name: 'RigorError', message: /--inplace/});
  await assert.rejects(rigor.export(hero, {output: 'hero/hero.gltf'}), {name: 'RigorError'});
  await assert.rejects(rigor.check({'../up.glb': ''}), /not a plain relative path/);
  await assert.rejects(rigor.check({'a.glb': new Blob([])}), /Uint8Array/);
  await assert.rejects(rigor.check(new Uint8Array(4)), /by their names/);
});

test("the manual's example has the package's types, and runs", () => {
  const [, example] = /```js\n(import \* as rigor[^]*?)```/.exec(readFileSync(checkout('docs/web.md'), 'utf8'));
  const names = {'hero.fbx': 'hero/hero.gltf', 'walk.fbx': 'hero/moves.gltf', 'skin.png': 'hero/skins/dark skin.png'};
  writeFileSync(join(folder, 'example.mjs'), example.replace(/\w+\.(fbx|png)/g, (name) => names[name]));
  const tsc = [checkout('node_modules/typescript/bin/tsc'), '--noEmit', '--strict', '--checkJs', '--allowJs', '--module', 'nodenext',
    '--typeRoots', checkout('node_modules/@types'), '--types', 'node'];
  for (const args of [tsc, []]) assertStatus(spawnSync('node', [...args, 'example.mjs'], {cwd: folder, encoding: 'utf8'}), 0);
  assert.equal(readFileSync(join(folder, 'hero.glb'), 'latin1').slice(0, 4), 'glTF');
});

test('a bundle of it exports in a browser', async (t) => {
  const stdin = {contents: "import * as rigor from 'rigor'; window.rigor = rigor;", resolveDir: installed()};
  const served = {
    '/': {contentType: 'text/html', body: '<script type="module" src="app.js"></script>'},
    '/app.js': {contentType: 'text/javascript', body: buildSync({stdin, bundle: true, format: 'esm', write: false}).outputFiles[0].text},
    '/rigor.wasm': {path: installed('node_modules/rigor/dist/rigor.wasm')},
  };
  const browser = await chromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.route('**/*', (route) => route.fulfill(served[new URL(route.request().url()).pathname] ?? {status: 404}));
  await page.goto('http://localhost/');
  const text = readFileSync(join(folder, 'hero/moves.gltf'), 'utf8');
  const bytes = await page.evaluate(async (moves) => [...(await globalThis.rigor.export({'moves.gltf': moves})).bytes], text);
  assertNear((await inThree(bytes)).place('Walk', 'Hips', 1.5), [0, 0.82, 1.8], 0.002);
});
