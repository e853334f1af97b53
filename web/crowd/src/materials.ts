/** A rig's materials, as three.js's `GLTFLoader` makes those of a GLB. */
import {
  ClampToEdgeWrapping, Color, DoubleSide, FrontSide, LinearFilter, LinearMipmapLinearFilter,
  LinearMipmapNearestFilter, type Material, MeshBasicMaterial, MeshPhysicalMaterial, MeshStandardMaterial,
  type MinificationTextureFilter, MirroredRepeatWrapping, NearestFilter, NearestMipmapLinearFilter,
  NearestMipmapNearestFilter, NoColorSpace, RepeatWrapping, SRGBColorSpace, Texture, Vector2,
} from 'three';

import {failure} from './checks.js';
import type {CrowdOptions} from './load.js';
import type {MaterialInfo, MeshInfo, RigImage, RigInfo, TextureInfo} from './rig-info.js';

const wraps = [RepeatWrapping, ClampToEdgeWrapping, MirroredRepeatWrapping] as const;

/** By OpenGL's numbers. */
const filters: Record<number, MinificationTextureFilter> = {
  9728: NearestFilter,
  9729: LinearFilter,
  9984: NearestMipmapNearestFilter,
  9985: LinearMipmapNearestFilter,
  9986: NearestMipmapLinearFilter,
};

function decodeImage({bytes}: RigImage): Promise<ImageBitmap> | null {
  return bytes.length === 0
    ? null : createImageBitmap(new Blob([bytes]), {premultiplyAlpha: 'none', colorSpaceConversion: 'none'});
}

export class Materials {
  private readonly materials = new Map<string, Material>();
  private readonly textures = new Map<string, Texture>();

  /** `images` has a texture for each of the rig's. Its clones share one copy on the GPU. */
  private constructor(private readonly info: RigInfo, private readonly images: (Texture | null)[]) {}

  static async load(info: RigInfo, {loadImage = decodeImage}: CrowdOptions): Promise<Materials> {
    return new Materials(info, await Promise.all(info.images.map(async (image) => {
      try {
        const decoded = await loadImage(image);
        return decoded && new Texture(decoded);
      } catch (cause) {
        throw failure(`cannot decode the image "${image.name}". The option loadImage can replace it`, cause);
      }
    })));
  }

  /** Meshes share a material if they also have the same attributes. */
  of(mesh: MeshInfo): Material {
    const key = [mesh.material, ...[mesh.normals, mesh.tangents, mesh.colors].map(({length}) => length > 0)].join();
    const material = this.materials.get(key) ?? this.make(mesh, this.info.materials[mesh.material ?? -1]);
    this.materials.set(key, material);
    return material;
  }

  dispose(): void {
    for (const made of [...this.materials.values(), ...this.textures.values()]) made.dispose();
  }

  private make(mesh: MeshInfo, info?: MaterialInfo): Material {
    const vertexColors = mesh.colors.length > 0;
    const flatShading = mesh.normals.length === 0;
    if (!info) return new MeshStandardMaterial({vertexColors, flatShading});

    const unlit = {
      name: info.name,
      color: new Color().fromArray(info.baseColor),
      opacity: info.baseColor[3],
      map: this.texture(info.baseColorTexture, SRGBColorSpace),
      transparent: info.blends > 0,
      depthWrite: !info.blends,
      alphaTest: info.alphaCutoff,
      side: info.doubleSided ? DoubleSide : FrontSide,
      vertexColors,
    };
    if (info.unlit) return new MeshBasicMaterial(unlit);

    const metallicRoughness = this.texture(info.metallicRoughnessTexture);
    const lit = {
      ...unlit,
      flatShading,
      metalness: info.metallic,
      metalnessMap: metallicRoughness,
      roughness: info.roughness,
      roughnessMap: metallicRoughness,
      emissive: new Color().fromArray(info.emissive),
      emissiveIntensity: info.emissiveStrength,
      emissiveMap: this.texture(info.emissiveTexture, SRGBColorSpace),
      normalMap: this.texture(info.normalTexture),
      // Without tangents three.js derives them, and takes v to run up the image.
      normalScale: new Vector2(1, mesh.tangents.length > 0 ? 1 : -1).multiplyScalar(info.normalScale),
      aoMap: this.texture(info.occlusionTexture),
      aoMapIntensity: info.occlusionStrength,
    };
    const {transmission} = info;
    return transmission > 0 ? new MeshPhysicalMaterial({...lit, transmission}) : new MeshStandardMaterial(lit);
  }

  private texture(info: TextureInfo | undefined, colorSpace: string = NoColorSpace): Texture | null {
    const image = info && this.images[info.image];
    if (!image) return null;
    const key = JSON.stringify([info, colorSpace]);
    const known = this.textures.get(key);
    if (known) return known;

    const texture = Object.assign(image.clone(), {
      name: this.info.images[info.image]?.name,
      colorSpace,
      flipY: false,
      channel: info.uvSet,
      wrapS: wraps[info.wrapU],
      wrapT: wraps[info.wrapV],
      magFilter: filters[info.magnify] === NearestFilter ? NearestFilter : LinearFilter,
      minFilter: filters[info.minify] ?? LinearMipmapLinearFilter,
      matrixAutoUpdate: false,
    });
    // three.js would turn the coordinates before it scales them, and glTF does so after.
    const [[x = 0, y = 0], [u = 1, v = 1]] = [info.offset, info.scale];
    const [cos, sin] = [Math.cos(info.rotation), Math.sin(info.rotation)];
    texture.matrix.set(cos * u, sin * v, x, -sin * u, cos * v, y, 0, 0, 1);
    this.textures.set(key, texture);
    return texture;
  }
}
