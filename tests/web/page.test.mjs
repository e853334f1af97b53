// The page to drop files on, opened from the disk in Chromium. three.js and the native command
// judge what it downloads.
/* global document, innerWidth, createImageBitmap, OffscreenCanvas, getComputedStyle */
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import {readFileSync, truncateSync, writeFileSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {after, test} from 'node:test';
import {pathToFileURL} from 'node:url';

import {assertNear, assertStatus, chromium, installed, inThree, native, needsShared, packaged, samples, shared} from './support.mjs';

const browser = await chromium();
after(() => browser.close());

/** The page, and what a user does with it. No test may make it fail, alert or reach for the network. */
async function open(t, options = {}) {
  const folder = samples();
  const page = await browser.newPage({viewport: {width: 1000, height: 700}, reducedMotion: 'reduce', ...options});
  page.setDefaultTimeout(180_000);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on('request', (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(pathToFileURL(installed('node_modules/rigor/rigor.html')).href);
  const devtools = await page.context().newCDPSession(page);

  const user = {
    page,
    folder,
    /** As from a file manager. */
    async drop(...paths) {
      const data = {items: [], files: paths.map((path) => resolve(folder, path)), dragOperationsMask: 1};
      for (const type of ['dragEnter', 'dragOver', 'drop']) await devtools.send('Input.dispatchDragEvent', {type, x: 100, y: 20, data});
    },
    /** Does something that starts an export, and returns how its verdict looks. */
    async afterwards(act) {
      await page.evaluate(() => {
        globalThis.hasBegun = false;
        new globalThis.MutationObserver(() => {
          globalThis.hasBegun ||= document.querySelector('.verdict[data-looks=stale]') !== null;
        }).observe(document.body, {subtree: true, attributes: true, childList: true});
      });
      await act();
      await page.waitForFunction(() => globalThis.hasBegun, null, {polling: 50, timeout: 20_000});
      return page.locator('.verdict:not([data-looks=stale])').getAttribute('data-looks');
    },
    exports: (...paths) => user.afterwards(() => user.drop(...paths)),
    ticks: (name, within = page) => user.afterwards(() => within.getByLabel(name, {exact: true}).click()),
    clip: (name) => page.getByRole('group', {name, exact: true}),
    types: (clip, field, text) =>
      user.afterwards(async () => {
        await user.clip(clip).getByLabel(field, {exact: true}).fill(text);
        await page.keyboard.press('Enter');
      }),
    async download(name) {
      const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('button', {name: `Download ${name}`}).click()]);
      await download.saveAs(join(folder, name));
      return readFileSync(join(folder, name));
    },
    /** The pixels of the source's half of the picture, and those of the export's. */
    async picture() {
      await page.locator('[data-ready=true]').nth(1).waitFor();
      await page.evaluate(() => new Promise((done) => globalThis.requestAnimationFrame(() => setTimeout(done, 200))));
      const png = [...(await page.locator('canvas').screenshot())];
      return page.evaluate(async (bytes) => {
        const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
        const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
        context.drawImage(image, 0, 0);
        const half = Math.floor(image.width / 2);
        // Below the captions, and by their green.
        return [0, half].map((x) => [...context.getImageData(x, 60, half, image.height - 60).data].filter((_, i) => i % 4 === 1));
      }, png);
    },
  };
  return user;
}

const count = (pixels, holds) => pixels.filter(holds).length;

test('a dropped folder plays with its texture, and its clips are renamed, cut, mirrored and held in place', async (t) => {
  const user = await open(t);
  assert.equal(await user.exports('hero'), 'right');
  // The character's texture is black. The file of clips has the same body in white.
  const [source, result] = await user.picture();
  assert.ok(count(result, (green) => green < 70) > 100 + count(source, (green) => green < 70));

  await user.types('Walk', 'Name', 'Stride');
  const name = user.clip('Bow').getByLabel('Name');
  await name.fill('Stride');
  await name.press('Enter');
  assert.match(await user.clip('Bow').getByRole('alert').innerText(), /another clip has that name/);
  assert.equal(await name.inputValue(), '');
  await user.types('Walk', 'From', '0,5');
  await user.types('Walk', 'To', '1.5');
  await user.ticks('Add mirrored', user.clip('Walk'));
  await user.ticks('Loop', user.clip('Walk'));
  await user.ticks('Unity');
  assert.equal(await user.ticks('In place'), 'right');
  const glb = await user.download('hero.glb');
  const {clips, place, json} = await inThree(glb);
  assert.deepEqual(clips, {Stride: 1, Bow: 1, Stride_mirrored: 1});
  assert.equal(json.images.length, 1);
  assertNear(place('Stride', 'Hips', 0.9), place('Stride', 'Hips', 0.1), 0.01);
  const [x, y, z] = place('Stride', 'LeftFoot', 0.4);
  assertNear(place('Stride_mirrored', 'RightFoot', 0.4), [-x, y, z], 0.005);

  await user.page.getByText('Do the same').click();
  await user.download('export.toml');
  assertStatus(packaged(user.folder, 'export', '--config', 'export.toml'), 0);
  assert.deepEqual(readFileSync(join(user.folder, 'exported/hero.glb')), glb);

  assert.equal(await user.ticks('Compress with meshoptimizer'), 'refused');
  await user.ticks('Unity');
  assert.equal(await user.ticks('three.js'), 'right');
  assert.ok((await inThree(await user.download('hero.glb'))).json.extensionsRequired.includes('EXT_meshopt_compression'));
  assert.ok(count((await user.picture())[1], (green) => green < 70) > 100);

  assert.equal(await user.ticks('.rig, for rigor’s runtime'), 'right');
  await user.download('hero.rig');
  const info = JSON.parse(native(user.folder, 'info', 'hero.rig', '--json').stdout);
  assert.deepEqual(info.clips.map(({name}) => name), ['Stride', 'Bow', 'Stride_mirrored']);
  assert.ok(count((await user.picture())[1], (green) => green < 70) > 100);
});

for (const model of ['hero/hero.gltf', 'hero.glb']) {
  test(`the missing texture of ${model} is the verdict, until it is dropped without its folder`, async (t) => {
    const user = await open(t);
    assert.equal(await user.exports(model), 'refused');
    assert.match(await user.page.getByRole('status').innerText(), /dark.*skin\.png/);
    assert.equal(await user.exports('hero/skins/dark skin.png'), 'right');
    assert.equal((await inThree(await user.download('hero.glb'))).json.images.length, 1);
  });
}

test('a corrected map changes the preview and the download', async (t) => {
  const user = await open(t);
  assert.equal(await user.exports('stick.bvh', 'wave.bvh'), 'right');
  await user.page.getByRole('slider').fill('1');
  const before = await user.picture();
  assertNear((await inThree(await user.download('stick.glb'))).place('wave', 'hand_l', 1), [0.18, 1.71, 0], 0.003);

  await user.page.getByText('wave.bvh: retargeted').click();
  for (const joint of ['hand_l', 'lowerarm_l', 'upperarm_l']) {
    await user.afterwards(() => user.page.getByLabel(`${joint}: driven by`, {exact: true}).selectOption(''));
  }
  const glb = await user.download('stick.glb');
  assertNear((await inThree(glb)).place('wave', 'hand_l', 1), [0.71, 1.18, 0], 0.003);
  assert.ok(count((await user.picture())[1], (green, i) => Math.abs(green - before[1][i]) > 40) > 100);

  await user.page.getByText('Do the same').click();
  await user.download('export.toml');
  await user.download('stick.map');
  packaged(user.folder, 'export', '--config', 'export.toml');
  assert.deepEqual(readFileSync(join(user.folder, 'exported/stick.glb')), glb);
});

test('names from files stay text in the page, the command and the config file', async (t) => {
  const user = await open(t);
  const stem = "<img src=x onerror=alert(1)>'$(id)";
  const odd = 'say "a=b" @1:2, `id`*';
  await user.exports(`${stem}.gltf`);
  await user.types('<script>alert(2)</script>', 'Name', '$HOME \\ "x"');
  assert.equal(await user.ticks('Add mirrored', user.clip(odd)), 'right');
  assert.equal(await user.page.locator('main img, main script').count(), 0);

  await user.page.getByText('Do the same').click();
  await user.download('export.toml');
  const shell = `npx() { "$@"; }; ${await user.page.locator('.command').innerText()}`;
  const env = {...process.env, PATH: `${process.env.RIGOR_BIN}:${process.env.PATH}`};
  for (const command of [shell, `${installed('node_modules/.bin/rigor')} export --config export.toml`]) {
    assertStatus(spawnSync('bash', ['-c', `rm -rf exported; ${command}`], {cwd: user.folder, env, encoding: 'utf8'}), 0);
    const {clips} = await inThree(readFileSync(join(user.folder, `exported/${stem}.glb`)));
    assert.deepEqual(Object.keys(clips), ['$HOME \\ "x"', odd, `${odd}_mirrored`]);
  }
});

test('a broken file, a huge one, a bad cut and a cancelled export lose no choice', async (t) => {
  const user = await open(t);
  const {page} = user;
  await user.exports('stick.bvh', 'wave.bvh');
  await user.types('wave', 'Name', 'Hello');

  await user.exports('broken.fbx');
  assert.match(await page.getByRole('alert').innerText(), /broken\.fbx: /);
  writeFileSync(join(user.folder, 'huge.glb'), '');
  truncateSync(join(user.folder, 'huge.glb'), 2 ** 30 + 1);
  await user.drop('huge.glb');
  await page.getByText('huge.glb was not added').waitFor();

  assert.equal(await user.types('wave', 'From', '5'), 'refused');
  assert.equal(await page.getByRole('button', {name: 'Download'}).count(), 0);
  await user.types('wave', 'From', '');

  await user.drop('long.bvh');
  await page.getByText(/merging|exporting/).waitFor();
  await page.getByRole('button', {name: 'Cancel'}).click();
  await page.getByText('Cancelled').waitFor();
  assert.equal(await page.getByRole('button', {name: 'Download'}).count(), 0);
  assert.equal(await user.afterwards(() => page.getByRole('button', {name: 'Remove long.bvh'}).click()), 'right');
  assert.deepEqual((await inThree(await user.download('stick.glb'))).clips, {Hello: 1});
});

test('it fits a phone, is dark there if asked, and works by keyboard', async (t) => {
  const user = await open(t, {viewport: {width: 320, height: 640}, colorScheme: 'dark'});
  const {page} = user;
  const reach = async (name) => {
    for (let presses = 0; presses < 30; ++presses) {
      await page.keyboard.press('Tab');
      const label = await page.evaluate(() => {
        const {labels, ariaLabel, textContent} = document.activeElement;
        return ariaLabel ?? labels?.[0]?.textContent ?? textContent;
      });
      if (label.startsWith(name)) return;
    }
    assert.fail(`Tab does not reach ${name}`);
  };
  const chooser = page.waitForEvent('filechooser');
  await reach('Add files');
  await page.keyboard.press('Enter');
  await user.afterwards(async () => (await chooser).setFiles(['stick.bvh', 'wave.bvh'].map((name) => join(user.folder, name))));

  const before = await user.picture();
  await reach('The source beside');
  await page.keyboard.press('ArrowLeft');
  assert.notDeepEqual(await user.picture(), before);
  await reach('Godot');
  await user.afterwards(() => page.keyboard.press('Space'));
  assert.match(await page.getByRole('status').innerText(), /in Godot/);
  assert.equal(await page.evaluate(() => document.activeElement.labels[0].textContent), 'Godot');

  for (const summary of await page.locator('summary').all()) await summary.click();
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.ok(Number(/\d+/.exec(await page.evaluate(() => getComputedStyle(document.body).backgroundColor))) < 50);
});

test("the native compare passes its export of a real character and that one's walk", needsShared, async (t) => {
  const user = await open(t);
  const [walk, model] = ['walk', 'arnaud'].map((name) => shared(`models/mocap/${name}.fbx`));
  assert.equal(await user.exports(walk, model), 'right');
  await user.download('arnaud.glb');
  assertStatus(native(user.folder, 'compare', model, 'arnaud.glb'), 0);
  assertStatus(native(user.folder, 'compare', walk, 'arnaud.glb', '--joints-only'), 0);
});
