// Makes the npm package in build/web from the TypeScript here and the WebAssembly in build/wasm.
import {execFileSync} from 'node:child_process';
import {cpSync, readFileSync, rmSync, writeFileSync} from 'node:fs';

import {build} from 'esbuild';

import {bundleCrowd} from './crowd/bundle.mjs';
import {bundlePage} from './page/bundle.mjs';

const native = './build/wasm/bin';
const staged = 'build/web/package';

/**
 * @param {string} reader How the WebAssembly is read: `node` or `browser`.
 * @returns {import('esbuild').BuildOptions}
 */
const common = (reader) => ({
  bundle: true,
  format: 'esm',
  target: 'es2022',
  platform: reader === 'node' ? 'node' : 'browser',
  logLevel: 'warning',
  alias: {
    'native/on-disk': `${native}/rigor.js`,
    'native/in-memory': `${native}/in-memory/rigor.js`,
    'read-wasm': `./web/src/read-wasm.${reader}.ts`,
  },
});

rmSync('build/web', {recursive: true, force: true});
const outdir = `${staged}/dist`;
await build({
  ...common('node'),
  outdir,
  entryPoints: {
    'command': 'web/src/command.ts',
    'command-worker': 'web/src/command-worker.ts',
    'index.node': 'web/src/index.ts',
  },
});
await build({...common('browser'), outdir, entryPoints: ['web/src/index.ts']});
cpSync(`${native}/rigor.wasm`, `${outdir}/rigor.wasm`);

const licences = [
  readFileSync('build/wasm/third-party-licences.txt', 'utf8'),
  ...['lzma1', 'preact', 'shlex', 'smol-toml', 'three'].map((name) => `==== ${name} ====\n\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`),
].join('\n');
writeFileSync(`${staged}/third-party-licences.txt`, licences);

const page = await bundlePage(common('browser'), `${native}/rigor.wasm`, `${readFileSync('LICENSE', 'utf8')}\n${licences}`);
writeFileSync('build/web/rigor.html', page);
cpSync('build/web/rigor.html', `${staged}/rigor.html`);
await bundleCrowd(native, staged);

execFileSync('npx', ['--no-install', 'tsc', '-p', 'web/tsconfig.types.json'], {stdio: 'inherit'});

const version = /set\(rigor_version (.*)\)/.exec(readFileSync('CMakeLists.txt', 'utf8'))?.[1];
const manifest = JSON.parse(readFileSync('web/package.json', 'utf8'));
writeFileSync(`${staged}/package.json`, JSON.stringify({version, ...manifest}, null, 2));
cpSync('LICENSE', `${staged}/LICENSE`);
execFileSync('npm', ['pack', '--silent', '--pack-destination', '..'], {cwd: staged});
console.error(`The package is build/web/rigor-${version}.tgz, and the page is build/web/rigor.html`);
