import type {Run} from './types.js';

const prefix = 'error: ';

/** Why a run ended with status 2. */
export function errorOf(run: Run): string {
  const errors = run.warnings.filter((line) => line.startsWith(prefix));
  return errors.map((line) => line.slice(prefix.length)).join('\n') || run.text;
}
