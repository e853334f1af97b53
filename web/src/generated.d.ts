// What bundle.mjs takes from the CMake build.

declare module 'native/on-disk' {
  const factory: import('./module.js').Factory;
  export default factory;
}

declare module 'native/in-memory' {
  const factory: import('./module.js').Factory;
  export default factory;
}

/** `read-wasm.node.ts` or `read-wasm.browser.ts`. */
declare module 'read-wasm' {
  export function readWasm(): Promise<BufferSource>;
}
