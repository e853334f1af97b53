// Answers each job with the codes of the errors that the Khronos validator finds.
import validator from 'gltf-validator';

import { answerJobs } from './jobs.mjs';

await answerJobs(async (bytes) => {
  const { issues } = await validator.validateBytes(bytes);
  return issues.messages.filter(({ severity }) => severity === 0).map(({ code }) => code);
});
