import { AnimationMixer, LoopOnce, Texture, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

import { answerJobs, vertexStep } from './jobs.mjs';

function look(scene) {
  const pose = { joints: {}, vertices: [] };
  scene.updateMatrixWorld(true);
  scene.traverse((node) => {
    if (node.userData.name) {
      pose.joints[node.userData.name] = node.getWorldPosition(new Vector3()).toArray();
    }
    const count = node.isMesh ? node.geometry.attributes.position.count : 0;
    for (let i = 0; i < count; i += vertexStep(count)) {
      const vertex = node.getVertexPosition(i, new Vector3());
      pose.vertices.push(vertex.applyMatrix4(node.matrixWorld).toArray());
    }
  });
  return pose;
}

await answerJobs(async (bytes, { moments, compressed }) => {
  // Node cannot decode images, and they move nothing.
  const loader = new GLTFLoader().register(() => ({
    name: 'no_images',
    loadTexture: async () => new Texture(),
  }));
  if (compressed) loader.setMeshoptDecoder(MeshoptDecoder);
  const { scene, animations } = await loader.parseAsync(bytes.buffer, '');
  const mixer = new AnimationMixer(scene);
  return moments.map(({ clip, time }) => {
    if (clip === null) return look(scene);
    mixer.stopAllAction();
    const action = mixer.clipAction(animations.find(({ name }) => name === clip));
    action.clampWhenFinished = true;
    action.setLoop(LoopOnce).play();
    mixer.setTime(time);
    return look(scene);
  });
});
