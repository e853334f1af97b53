/** A `.rig` file as `native/describe.cpp` tells it. A flag is 0 or 1, and an absent attribute is empty. */

export interface TextureInfo {
  image: number;
  uvSet: number;
  /** 0 repeats, 1 clamps and 2 mirrors. */
  wrapU: 0 | 1 | 2;
  wrapV: 0 | 1 | 2;
  /** OpenGL's numbers, or 0. */
  magnify: number;
  minify: number;
  offset: Float32Array;
  rotation: number;
  scale: Float32Array;
}

export interface MaterialInfo {
  name: string;
  baseColor: Float32Array;
  metallic: number;
  roughness: number;
  emissive: Float32Array;
  emissiveStrength: number;
  normalScale: number;
  occlusionStrength: number;
  transmission: number;
  baseColorTexture?: TextureInfo;
  metallicRoughnessTexture?: TextureInfo;
  emissiveTexture?: TextureInfo;
  normalTexture?: TextureInfo;
  occlusionTexture?: TextureInfo;
  blends: number;
  alphaCutoff: number;
  doubleSided: number;
  unlit: number;
}

/** Offsets for the vertices that it lists. */
export interface MorphInfo {
  channel: number;
  vertices: Uint32Array;
  positions: Float32Array;
  normals: Float32Array;
}

export interface MeshInfo {
  name: string;
  material?: number;
  positions: Float32Array;
  normals: Float32Array;
  tangents: Float32Array;
  uvs: Float32Array;
  secondUvs: Float32Array;
  colors: Float32Array;
  indices: Uint32Array;
  /** Sets of four words a vertex. Each has an entry of the palette above 16 bits of weight. */
  influences: Uint32Array[];
  /** It is hidden while any of these channels is 0. */
  shownBy: number[];
  morphs: MorphInfo[];
  /** Around the vertices that each entry moves, in the bind pose: the least corner, then the greatest. */
  bounds: {entry: number; box: Float32Array}[];
  /** At rest, its joints turn it inside out. */
  mirrored: number;
}

/** An image of a `.rig` file. */
export interface RigImage {
  name: string;
  /** A PNG or JPEG file, as a rule. Empty if the file has only its name. */
  bytes: Uint8Array<ArrayBuffer>;
}

export interface RigInfo {
  /** How many matrices one character has. */
  paletteSize: number;
  joints: string[];
  clips: {name: string; duration: number}[];
  channels: {name: string}[];
  images: RigImage[];
  materials: MaterialInfo[];
  meshes: MeshInfo[];
  /** Around every vertex, at rest and in every clip. */
  box: Float32Array;
}
