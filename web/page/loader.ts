/** three.js's glTF loader, with its decoders taken from the page itself. */
import {LoadingManager, type WebGLRenderer} from 'three';
import {MeshoptDecoder} from 'three/addons/libs/meshopt_decoder.module.js';
import {DRACOLoader} from 'three/addons/loaders/DRACOLoader.js';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';
import {KTX2Loader} from 'three/addons/loaders/KTX2Loader.js';

import {embedded} from './embedded.js';

const decoders = ['draco_wasm_wrapper.js', 'draco_decoder.wasm', 'basis_transcoder.js', 'basis_transcoder.wasm'];

export async function newLoader(renderer: WebGLRenderer): Promise<GLTFLoader> {
  const urls = new Map<string, string>();
  for (const name of decoders) urls.set(`decoders/${name}`, URL.createObjectURL(await embedded(name)));
  const manager = new LoadingManager().setURLModifier((url) => urls.get(url) ?? url);
  return new GLTFLoader(manager)
    .setMeshoptDecoder(MeshoptDecoder)
    .setDRACOLoader(new DRACOLoader(manager).setDecoderPath('decoders/'))
    .setKTX2Loader(new KTX2Loader(manager).setTranscoderPath('decoders/').detectSupport(renderer));
}
