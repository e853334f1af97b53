/** Runs the command on files that are given as bytes. */
import factory from 'native/in-memory';

import {callMain, type FileSystem, type Host, instantiate} from './module.js';
import type {Files, Progress, Run} from './types.js';

const folder = '/files';

function* pathsBelow(system: FileSystem, prefix = ''): Generator<string> {
  for (const name of system.readdir(`${folder}/${prefix}`)) {
    if (name === '.' || name === '..') continue;
    if (system.isDir(system.stat(prefix + name).mode)) yield* pathsBelow(system, `${prefix}${name}/`);
    else yield prefix + name;
  }
}

function put(system: FileSystem, path: string, content: Files[string]): void {
  if (path.split('/').some((part) => ['', '.', '..'].includes(part))) {
    throw new TypeError(`${JSON.stringify(path)} is not a plain relative path, such as "textures/skin.png"`);
  }
  const data = content instanceof ArrayBuffer ? new Uint8Array(content) : content;
  if (typeof data !== 'string' && !ArrayBuffer.isView(data)) {
    throw new TypeError(`${path}: give its content as a Uint8Array, an ArrayBuffer or a string`);
  }
  system.mkdirTree(`${folder}/${path.slice(0, path.lastIndexOf('/') + 1)}`);
  // The command replaces a file by renaming another, so the caller's bytes are never written to.
  system.writeFile(path, data, {canOwn: true});
}

export async function runInMemory(
  wasm: WebAssembly.Module,
  args: readonly string[],
  files: Files,
  onProgress?: Progress,
): Promise<Run> {
  const run: Run = {status: 2, text: '', warnings: [], report: undefined, files: {}};
  let current = '';
  const host: Host = {
    report(warnings, text, json) {
      run.warnings = run.warnings.concat(warnings.split('\n').slice(0, -1));
      run.text += text;
      if (json) run.report = JSON.parse(json);
    },
    start: (stage) => onProgress?.((current = stage), 0),
    progress: (share) => onProgress?.(current, share),
    stop: () => undefined,
  };
  const print = (line: string): void => void (run.text += `${line}\n`);
  const instance = await instantiate(factory, wasm, {host, print, printErr: print});
  const system = instance.FS;
  system.mkdirTree(folder);
  system.chdir(folder);
  for (const [path, content] of Object.entries(files)) put(system, path, content);
  const given = new Map(Object.keys(files).map((path) => [path, system.stat(path).ino]));

  run.status = callMain(instance, args, host);
  const written = [...pathsBelow(system)].filter((path) => given.get(path) !== system.stat(path).ino);
  run.files = Object.fromEntries(written.map((path) => [path, system.readFile(path)]));
  return run;
}
