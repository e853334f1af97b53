// Passes each job's file through the tool that it names, as a user's pipeline might, into `output`.
// glTF-Transform interleaves the vertices, and here also decodes them. gltfpack quantises and
// compresses them, and resamples the keys.
import { readFileSync, writeFileSync } from 'node:fs';

import { Logger, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { pack } from 'gltfpack';
import { MeshoptDecoder } from 'meshoptimizer';

import { answerJobs } from './jobs.mjs';

await MeshoptDecoder.ready;
const io = new NodeIO()
  .setLogger(new Logger(Logger.Verbosity.SILENT))
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({
    'draco3d.decoder': await draco.createDecoderModule(),
    'meshopt.decoder': MeshoptDecoder,
  });

const tools = {
  async transform(file, output) {
    const document = await io.read(file);
    const root = document.getRoot();
    for (const extension of root.listExtensionsUsed()) {
      if (extension.extensionName.endsWith('_compression')) extension.dispose();
    }
    const [first, ...others] = root.listBuffers(); // A GLB has one.
    for (const accessor of root.listAccessors()) accessor.setBuffer(first);
    for (const buffer of others) buffer.dispose();
    if (root.listAccessors().length + root.listTextures().length === 0) first?.dispose();
    await io.write(output, document);
  },
  gltfpack: (file, output) =>
    pack(['-i', file, '-o', output, '-cc', '-kn'], { read: readFileSync, write: writeFileSync }),
};

await answerJobs(async (bytes, { file, tool, output }) => {
  await tools[tool](file, output);
  return {};
});
