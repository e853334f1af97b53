/** rigor's command as functions on bytes, for Node and the browser. */
import {readWasm} from 'read-wasm';

import {exportWords, flagsOf, isModel, pathWord, stem} from './arguments.js';
import {runInMemory} from './in-memory.js';
import {errorOf} from './refusal.js';
import type * as T from './types.js';

export type * from './types.js';

let compiled: Promise<WebAssembly.Module> | undefined;

/** Hands over the bytes of `rigor/rigor.wasm`, for a bundler that does not copy that file. */
export function useWasm(bytes: BufferSource): void {
  compiled = WebAssembly.compile(bytes);
}

/** Runs any command, such as `['info', 'hero.fbx']`, in a folder that holds `files`. */
export async function run(args: readonly string[], files: T.Files = {}, onProgress?: T.Progress): Promise<T.Run> {
  compiled ??= readWasm().then((bytes) => WebAssembly.compile(bytes));
  const wasm = await compiled.catch((error: unknown) => {
    compiled = undefined; // The next call may have a network again.
    throw error;
  });
  return runInMemory(wasm, args, files, onProgress);
}

/** Bad input or a wrong option. The message names the file, the place and the cause. */
export class RigorError extends Error {
  override name = 'RigorError';

  /** `run` has what was done before that, such as the map of `writeMap`. */
  constructor(readonly run: T.Run) {
    super(errorOf(run));
  }
}

async function judge<Report>(args: string[], files: T.Files, {onProgress}: T.Options): Promise<T.Result<Report>> {
  const done = await run([...args, '--json'], files, onProgress);
  if (done.status > 1) throw new RigorError(done);
  return {...done, report: done.report as Report, passed: done.status === 0};
}

function modelsOf(files: T.Files): [string, ...string[]] {
  const [first, ...rest] = Object.keys(files).filter(isModel);
  if (first === undefined) {
    throw new TypeError('Give the files by their names, as in {"hero.fbx": bytes}: glTF, GLB, VRM, FBX, BVH or .rig');
  }
  return [first, ...rest];
}

/** Finds where each model among `files` will differ between engines. */
export async function check(files: T.Files, options: T.CheckOptions = {}): Promise<T.Result<T.CheckReport>> {
  return judge(['check', ...modelsOf(files).map(pathWord), ...flagsOf(options)], files, options);
}

/** Finds whether `other` moves as `source` does. Both are among `files`. */
export async function compare(
  files: T.Files,
  source: string,
  other: string,
  options: T.CompareOptions = {},
): Promise<T.Result<T.CompareReport>> {
  return judge(['compare', pathWord(source), pathWord(other), ...flagsOf(options)], files, options);
}

/** Makes one file for engines from a model and its clips. */
async function exportFiles(files: T.Files, options: T.ExportOptions = {}): Promise<T.Exported> {
  const models = modelsOf(files);
  const {model = models[0], clips = models.filter((path) => path !== model)} = options;
  const {output = `exported/${stem(model)}.glb`} = options;
  const result = await judge<T.ExportReport>(exportWords({...options, model, clips, output}), files, options);
  const bytes = result.files[output.replace(/^\.\//, '')];
  if (!bytes) throw new TypeError(`output: ${JSON.stringify(output)} is not a plain relative path`);
  return {...result, bytes};
}

export {exportFiles as export};
