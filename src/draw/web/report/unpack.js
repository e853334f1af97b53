// Undoes report/scene/packing.cpp.

export function blobOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Blob([bytes]);
}

/** The value of one of a scene's blocks: JSON, deflated, in base64. */
export function unpack(block) {
  const inflated = blobOf(block).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Response(inflated).json();
}

/** Values from their differences, each of which is from the value `stride` before. */
export function runningSums(differences, stride = 1) {
  const values = Float64Array.from(differences);
  for (let i = stride; i < values.length; i++) values[i] += values[i - stride];
  return values;
}
