// The crowd's part of the npm package: its two entries, and its example.
import {cpSync, readFileSync} from 'node:fs';

import {build} from 'esbuild';
import {compress} from 'lzma1';

/**
 * Makes `native/crowd` the module in `file`. A server's gzip finds few repeats through base64, so it
 * is compressed first, with LZMA, which leaves a fifth less than gzip would.
 * @param {string} file
 * @returns {import('esbuild').Plugin}
 */
const embedded = (file) => ({
  name: 'embedded WebAssembly',
  setup(plugin) {
    plugin.onResolve({filter: /^native\/crowd$/}, ({path}) => ({path, namespace: 'wasm'}));
    plugin.onLoad({filter: /./, namespace: 'wasm'}, () =>
      ({contents: compress(readFileSync(file), 5), loader: 'base64'}));
  },
});

/**
 * @param {string} native The folder of the CMake build's programs.
 * @param {string} staged The package's folder.
 */
export async function bundleCrowd(native, staged) {
  for (const variant of ['', '-full']) {
    await build({
      entryPoints: ['web/crowd/src/index.ts'],
      outfile: `${staged}/dist/three${variant}.js`,
      bundle: true,
      format: 'esm',
      target: 'es2022',
      minify: true,
      keepNames: true,
      lineLimit: 400,  // Node prints the line of an error.
      external: ['three'],
      // The package's own entry would bring its encoder along.
      alias: {'lzma1/decoder': './node_modules/lzma1/src/decoder.ts', 'lzma1/streams': './node_modules/lzma1/src/streams.ts'},
      plugins: [embedded(`${native}/crowd${variant}.wasm`)],
    });
  }
  cpSync('web/crowd/example', `${staged}/examples/crowd`, {recursive: true});
  cpSync(`${native}/doll.rig`, `${staged}/examples/crowd/doll.rig`);

  // The example, ready to serve.
  cpSync(`${staged}/examples/crowd`, 'build/web/crowd', {recursive: true});
  await build({
    entryPoints: ['web/crowd/example/main.js'],
    outdir: 'build/web/crowd',
    bundle: true,
    format: 'esm',
    minify: true,
    alias: {'rigor/three': `./${staged}/dist/three.js`},
  });
}
