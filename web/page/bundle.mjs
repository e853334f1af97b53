// Makes the page as one HTML file. A browser lets a page from the disk load no other file.
import {createHash} from 'node:crypto';
import {readFileSync} from 'node:fs';
import {basename} from 'node:path';
import {gzipSync} from 'node:zlib';

import {build} from 'esbuild';

const libraries = 'node_modules/three/examples/jsm/libs';
const decoders = ['draco/gltf/draco_wasm_wrapper.js', 'draco/gltf/draco_decoder.wasm', 'basis/basis_transcoder.js', 'basis/basis_transcoder.wasm'];

/**
 * As embedded.ts reads it.
 * @param {string} name
 * @param {string | Uint8Array} content
 */
const embed = (name, content) =>
  `<script type="text/plain" id="${name}">data:;base64,${gzipSync(content, {level: 9}).toString('base64')}</script>`;

/**
 * @param {import('esbuild').BuildOptions} common
 * @param {string} wasm The path of rigor.wasm.
 * @param {string} licences Of all that the page holds, since it is handed on by itself.
 */
export async function bundlePage(common, wasm, licences) {
  /** @param {string} entry */
  const bundle = async (entry) => {
    // Emscripten and three.js make the URLs of their files from their own, and none is used.
    const define = {'import.meta.url': '"file:///"'};
    const {outputFiles} = await build({...common, entryPoints: [entry], format: 'iife', minify: true, outdir: '.', write: false, define});
    return outputFiles.map((file) => file.text);
  };
  const [script = '', style] = await bundle('web/page/main.tsx');
  const [worker = ''] = await bundle('web/page/worker.ts');
  // The browser holds the page to its promise: it can reach no address. three.js's Basis decoder needs eval.
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}' 'unsafe-eval'`,
    "style-src 'unsafe-inline'",
    'worker-src blob:',
    'connect-src blob: data:',
    'img-src blob: data:',
    "form-action 'none'",
    "base-uri 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<link rel="icon" href="data:,">
<title>rigor: export a character</title>
<style>${style}</style>
<main>This page needs JavaScript and WebAssembly.</main>
<footer><details><summary>Licences</summary><pre>${licences.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</pre></details></footer>
${embed('worker.js', worker)}
${[wasm, ...decoders.map((path) => `${libraries}/${path}`)].map((path) => embed(basename(path), readFileSync(path))).join('\n')}
<script>${script}</script>
</html>
`;
}
