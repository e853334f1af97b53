/** The files that bundle.mjs packs into the page, so that it loads nothing. */

/** Each is gzipped, as a `data:` URL, in an element whose id is its name. */
export async function embedded(name: string): Promise<Blob> {
  const packed = await fetch(document.getElementById(name)?.textContent ?? 'data:,');
  return new Response(packed.body?.pipeThrough(new DecompressionStream('gzip'))).blob();
}
