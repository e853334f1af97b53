// What a crowd draws in Chromium, and its example, each bundled from the installed package.
import assert from 'node:assert/strict';
import {cpSync, readFileSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {basename, extname, join} from 'node:path';
import {after, test} from 'node:test';

import {build} from 'esbuild';

import {writeModel} from './crowd/model.mjs';
import {checkout, chromium, installed, scratch} from './support.mjs';

const folder = scratch();
const rig = writeModel(folder, 'model');
const server = createServer(({url}, response) => {
  const type = {'.html': 'text/html', '.js': 'text/javascript'}[extname(url)] ?? 'application/octet-stream';
  try {
    const bytes = readFileSync(join(folder, basename(url)));
    response.writeHead(200, {'content-type': type}).end(bytes);
  } catch {
    response.writeHead(404).end();
  }
}).listen(0, '127.0.0.1');
const browser = await chromium();
after(() => Promise.all([browser.close(), server.close()]));

const bundle = (entry, output) =>
  build({entryPoints: [join(folder, entry)], outfile: join(folder, output), bundle: true, format: 'esm',
    allowOverwrite: true});

/** The test fails if the page logs an error, as three.js does for a shader, or Chromium a warning about a draw. */
async function visit(context, name, prepare) {
  const page = await browser.newPage({viewport: {width: 320, height: 400}});
  const errors = [];
  page.on('pageerror', ({message}) => errors.push(message));
  page.on('console', (line) => (line.type() === 'error' || /INVALID|THREE/.test(line.text())) && errors.push(line.text()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await prepare?.(page);
  await page.goto(`http://127.0.0.1:${server.address().port}/${name}`);
  return page;
}

cpSync(checkout('tests/web/crowd/drawing.js'), join(folder, 'drawing.js'));
await bundle('drawing.js', 'drawing.js');
writeFileSync(join(folder, 'empty.html'), '<!DOCTYPE html><link rel="icon" href="data:,">');
const inBrowser = async (context, name) =>
  (await visit(context, 'empty.html')).evaluate(async (name) => (await import('/drawing.js'))[name](), name);

test('the vertices and normals that the GPU draws are those of a mixer for each character', async (context) => {
  const gaps = await inBrowser(context, 'vertexGaps');
  assert.deepEqual(Object.keys(gaps).sort(), ['body', 'cape', 'glove', 'hat']);
  // The export holds 0.1% of the size between frames. three.js bends normals by the matrix itself,
  // and not by its inverse transpose, which differs a little where the body's joints part.
  for (const [name, {position, normal = 0}] of Object.entries(gaps)) {
    assert.ok(position < 0.002 && normal < (name === 'body' ? 0.08 : 0.003), JSON.stringify(gaps));
  }
});

test('it has the materials and shadows of the mixers, and frees what it made', async (context) => {
  const seen = await inBrowser(context, 'pictureGaps');
  for (const picture of ['whole', 'beforeUpdate', 'grown', 'overridden']) {
    assert.ok(seen[picture] < 0.004, `${picture}: ${JSON.stringify(seen)}`);
  }
  assert.equal(seen.inView, 3);
  assert.ok(seen.withoutFarShadow > 0.02, JSON.stringify(seen));
  assert.match(seen.tooMany, /textures hold 2048 of these characters/);
  assert.deepEqual(seen.leaked, [0, 0]);
});

test('a bundler builds the example, which shows a thousand dolls or the user\'s own file', async (context) => {
  cpSync(installed('node_modules/rigor/examples/crowd'), folder, {recursive: true});
  await bundle('main.js', 'main.js');
  // Drawing in software is slow, so the test asks for each frame.
  const page = await visit(context, 'index.html', (page) => page.addInitScript(() => {
    globalThis.requestAnimationFrame = (draw) => void (globalThis.drawFrame = draw);
  }));
  const colours = () => page.evaluate(() => {
    globalThis.drawFrame(0);
    const small = new globalThis.OffscreenCanvas(80, 100).getContext('2d');
    small.drawImage(globalThis.document.querySelector('canvas'), 0, 0, 80, 100);
    return new Set(new Uint32Array(small.getImageData(0, 0, 80, 100).data.buffer).map((c) => c & 0xe0e0e0)).size;
  });
  const until = (condition) => page.waitForFunction(condition, null, {polling: 20});
  const set = (id, properties) => page.locator(id).evaluate((control, properties) =>
    Object.assign(control, properties).dispatchEvent(new Event('change')), properties);

  await until(() => 'drawFrame' in globalThis);
  await set('#shadows', {checked: false});
  assert.ok(await colours() > 40);
  const [, inView] = /^(\d+) of 1000 in view/.exec(await page.textContent('#status'));
  assert.ok(inView > 200 && inView < 900, inView);

  await set('#count', {value: '10'});
  await page.setInputFiles('#file', join(folder, 'model.gltf'));
  await until(() => globalThis.document.querySelector('#error').textContent);
  assert.match(await page.textContent('#error'), /cannot load model.gltf: it is no.* \.rig file/);
  await page.setInputFiles('#file', rig);
  await until(() => !globalThis.document.querySelector('#error').textContent);
  assert.ok(await colours() > 10);
  assert.match(await page.textContent('#status'), / of 10 in view/);
});
