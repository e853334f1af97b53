/** Runs the command on the real file system. */
import {parentPort, workerData} from 'node:worker_threads';

import factory from 'native/on-disk';

import {callMain, type Host, instantiate} from './module.js';
import {readWasm} from './read-wasm.node.js';
import {posixArgument, posixFolder} from './windows-paths.js';

export type Message =
  | {out: string}
  | {err: string}
  | {stage: string | null}
  | {share: number}
  | {status: number};

const send = (message: Message): void => parentPort?.postMessage(message);

const host: Host = {
  report(warnings, text, json, asJson) {
    if (warnings) send({err: warnings.replace(/[^\n]*\n/g, 'rigor: $&')});
    if (asJson || text) send({out: asJson ? `${json}\n` : text});
  },
  start: (stage) => send({stage}),
  progress: (share) => send({share}),
  stop: () => send({stage: null}),
};

const instance = await instantiate(factory, await WebAssembly.compile(await readWasm()), {host});
let args = workerData as string[];
if (process.platform === 'win32') {
  instance.FS.cwd = () => posixFolder(process.cwd());
  args = args.map((argument) => posixArgument(argument, process.cwd()));
}
send({status: callMain(instance, args, host)});
