// What bundle.mjs provides.

/** The module from the CMake build, compressed. */
declare module 'native/crowd' {
  const base64: string;
  export default base64;
}

declare module 'lzma1/streams' {
  export const InputBuffer: new (bytes: Uint8Array) => object;
  export const OutputBuffer: new (capacity: number) => {toArray(): Uint8Array<ArrayBuffer>};
}

declare module 'lzma1/decoder' {
  export const Decoder: new () => {decompress(input: object, output: object): void};
}
