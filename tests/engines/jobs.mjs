// Every script here is run as `SCRIPT jobs.json answers.json`. For a player, a job is a GLB file and
// the moments to play, in order. Its answer is a pose for each: the world position of every named
// node, and of some hundreds of each mesh's vertices. A job that throws is answered with `error`.
import { readFileSync, writeFileSync } from 'node:fs';

export async function answerJobs(answer) {
  const answers = [];
  for (const job of JSON.parse(readFileSync(process.argv[2], 'utf8'))) {
    try {
      answers.push(await answer(new Uint8Array(readFileSync(job.file)), job));
    } catch (error) {
      answers.push({ error: String(error) });
    }
  }
  writeFileSync(process.argv[3], JSON.stringify(answers));
}

// How many vertices to step by in a mesh of `count`.
export const vertexStep = (count) => Math.ceil(count / 300);
