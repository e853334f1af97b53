import {
  LoadAssetContainerAsync, Logger, NullEngine, Scene, Tools, Vector3,
} from '@babylonjs/core';
import '@babylonjs/loaders/glTF/index.js';
import { MeshoptDecoder } from 'meshoptimizer';

import { answerJobs, vertexStep } from './jobs.mjs';

function look(assets) {
  const pose = { joints: {}, vertices: [] };
  for (const root of assets.rootNodes) {
    for (const node of [root, ...root.getDescendants()]) {
      pose.joints[node.name] = node.computeWorldMatrix(true).getTranslation().asArray();
    }
  }
  for (const skeleton of assets.skeletons) skeleton.prepare(true);
  for (const mesh of assets.meshes) {
    const positions = mesh.getPositionData(true, true) ?? [];
    for (let i = 0; i < positions.length; i += 3 * vertexStep(positions.length / 3)) {
      const vertex = Vector3.FromArray(positions, i);
      pose.vertices.push(Vector3.TransformCoordinates(vertex, mesh.getWorldMatrix()).asArray());
    }
  }
  return pose;
}

// Babylon would fetch its decoders from the web. Only a compressed export may need one, and that
// comes from meshoptimizer's own package.
globalThis.MeshoptDecoder = MeshoptDecoder;
Tools.LoadBabylonScriptAsync = async () => {};
const optionsFor = (compressed) => ({
  EXT_meshopt_compression: { enabled: compressed },
  KHR_meshopt_compression: { enabled: false },
  KHR_draco_mesh_compression: { enabled: false },
});

Logger.LogLevels = Logger.ErrorLogLevel;
const engine = new NullEngine();
await answerJobs(async (bytes, { moments, compressed }) => {
  const extensionOptions = optionsFor(compressed);
  const scene = new Scene(engine);
  scene.useRightHandedSystem = true;
  const assets = await LoadAssetContainerAsync(bytes, scene, {
    pluginExtension: '.glb',
    pluginOptions: {
      gltf: { animationStartMode: 0, skipMaterials: true, targetFps: 60, extensionOptions },
    },
  });
  assets.addAllToScene();
  const poses = moments.map(({ clip, time }) => {
    if (clip === null) return look(assets);
    const group = assets.animationGroups.find(({ name }) => name === clip);
    group.start().goToFrame(60 * time);
    const pose = look(assets);
    group.stop();
    return pose;
  });
  scene.dispose();
  return poses;
});
engine.dispose();
