/** Runs one command at a time for the page. */
import {runInMemory} from '../src/in-memory.js';
import type {Run} from '../src/types.js';

export type Request = {wasm: ArrayBuffer} | {args: string[]; files: ReadonlyMap<string, Blob>};
export type Reply = {stage: string; share: number} | {run: Run} | {error: string};

let wasm: Promise<WebAssembly.Module>;

async function read([path, file]: [string, Blob]): Promise<[string, ArrayBuffer]> {
  try {
    return [path, await file.arrayBuffer()];
  } catch {
    throw new Error(`${path} cannot be read. If it has changed since you dropped it, drop it again.`);
  }
}

const reply = (message: Reply, transfer: Transferable[] = []): void => postMessage(message, {transfer});

onmessage = async ({data}: MessageEvent<Request>) => {
  if ('wasm' in data) {
    wasm = WebAssembly.compile(data.wasm);
    return;
  }
  try {
    const files = Object.fromEntries(await Promise.all([...data.files].map(read)));
    const run = await runInMemory(await wasm, data.args, files, (stage, share) => reply({stage, share}));
    reply({run}, Object.values(run.files).map((bytes) => bytes.buffer));
  } catch (error) {
    reply({error: error instanceof Error ? error.message : 'The files cannot be put in one folder.'});
  }
};
