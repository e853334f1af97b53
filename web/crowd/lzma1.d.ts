// In place of the package's own types, which are its sources, and fail our stricter checks.
export function compress(bytes: Uint8Array, level: number): Uint8Array;
