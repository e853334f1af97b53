/** Vite and webpack know this form of URL, and copy the file. */
export async function readWasm(): Promise<BufferSource> {
  const response = await fetch(new URL('./rigor.wasm', import.meta.url));
  if (!response.ok) {
    throw new Error(`${response.url}: ${response.status}. Serve rigor.wasm there, or pass it to useWasm()`);
  }
  return response.arrayBuffer();
}
