#!/usr/bin/env node
/**
 * `npx rigor`. The command runs in a worker, where it has the stack of a native program, and this
 * thread stays free to show progress.
 */
import {Worker} from 'node:worker_threads';

import type {Message} from './command-worker.js';

/** On a terminal, shows that a stage is running and how far it is. */
class ProgressLine {
  share = 0;
  private clock?: NodeJS.Timeout;

  start(stage: string): void {
    this.stop();
    if (!process.stderr.isTTY) return;
    const began = Date.now();
    const show = (): void => {
      const share = this.share > 0 ? `, ${Math.round(100 * this.share)}%` : '';
      process.stderr.write(`\r${stage}, ${Math.floor((Date.now() - began) / 1000)} s${share}`);
    };
    this.share = 0;
    this.clock = setInterval(show, 250);
    show();
  }

  stop(): void {
    if (!this.clock) return;
    clearInterval(this.clock);
    this.clock = undefined;
    process.stderr.write('\r');
    process.stderr.clearLine(0);
  }
}

const progress = new ProgressLine();
let hasFailed = false;

function fail(cause: string): void {
  progress.stop();
  if (!hasFailed) process.stderr.write(`rigor: error: ${cause}\n`);
  hasFailed = true;
}

// A closed pipe, as in `rigor pose hero.fbx | head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail('standard output cannot be written');
});
process.stderr.on('error', () => undefined);

// Only the command itself can say that all is well.
let status = 2;
process.on('exit', () => (process.exitCode = hasFailed ? 2 : status));

new Worker(new URL('./command-worker.js', import.meta.url), {
  workerData: process.argv.slice(2),
  resourceLimits: {stackSizeMb: 16},
})
  .on('error', (error: Error) => fail(error.message))
  .on('message', (message: Message) => {
    if ('out' in message) process.stdout.write(message.out);
    else if ('err' in message) process.stderr.write(message.err);
    else if ('share' in message) progress.share = message.share;
    else if ('status' in message) status = message.status;
    else if (message.stage) progress.start(message.stage);
    else progress.stop();
  });
