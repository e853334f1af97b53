import {readFile} from 'node:fs/promises';

export function readWasm(): Promise<BufferSource> {
  return readFile(new URL('./rigor.wasm', import.meta.url));
}
