/** The command in a worker. */
import type {Progress, Run} from '../src/types.js';
import {embedded} from './embedded.js';
import type {Reply, Request} from './worker.js';

const script = embedded('worker.js').then((blob) => URL.createObjectURL(new Blob([blob], {type: 'text/javascript'})));
const wasm = embedded('rigor.wasm').then((blob) => blob.arrayBuffer());

/** A worker that has finished a job is kept, since its code is optimised by then. */
const idle: Worker[] = [];

async function newWorker(): Promise<Worker> {
  const worker = new Worker(await script);
  worker.postMessage({wasm: await wasm} satisfies Request);
  return worker;
}

/** `signal` stops the work at once. A run that could not be made has status 2, as a refused one has. */
export async function runCommand(
  args: string[],
  files: ReadonlyMap<string, Blob>,
  signal: AbortSignal,
  onProgress?: Progress,
): Promise<Run> {
  const worker = idle.pop() ?? (await newWorker());
  const finished = new AbortController();
  return new Promise<Run>((resolve, reject) => {
    const stop = (): void => {
      worker.terminate();
      reject(signal.reason);
    };
    const refuse = (cause: string): void => {
      worker.terminate();
      resolve({status: 2, text: '', warnings: [`error: ${cause}`], report: undefined, files: {}});
    };
    if (signal.aborted) return stop();
    signal.addEventListener('abort', stop, {signal: finished.signal});
    worker.onerror = () => refuse('The browser stopped the work. It may have run out of memory.');
    worker.onmessage = ({data}: MessageEvent<Reply>) => {
      if ('stage' in data) return onProgress?.(data.stage, data.share);
      if ('error' in data) return refuse(data.error);
      idle.push(worker);
      resolve(data.run);
    };
    worker.postMessage({args, files} satisfies Request);
  }).finally(() => finished.abort());
}
