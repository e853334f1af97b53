/** From options to the command's words. The command does all the checking. */
import type {ExportOptions} from './types.js';

export const isModel = (path: string): boolean => /\.(gltf|glb|vrm|fbx|bvh|rig)$/i.test(path);

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const stem = (path: string): string => baseName(path).replace(/\.[^.]*$/, '');

/** A path that cannot be taken for a flag. */
export const pathWord = (path: string): string => (path.startsWith('-') ? `./${path}` : path);

/** The options that are set, by the names that flags and config files have for them. */
export function settingsOf(options: object): [string, unknown][] {
  return Object.entries(options)
    .filter(([key, value]) => key !== 'onProgress' && value !== false && [value ?? []].flat().length > 0)
    .map(([key, value]) => [key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`), value]);
}

export function flagsOf(options: object): string[] {
  return settingsOf(options).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => {
      if (value === true) return [`--${name}`];
      return String(value).startsWith('-') ? [`--${name}=${value}`] : [`--${name}`, String(value)];
    }),
  );
}

export type ExportJob = ExportOptions & Required<Pick<ExportOptions, 'model' | 'clips' | 'output'>>;

export function exportWords({model, clips, ...options}: ExportJob): string[] {
  return ['export', ...[model, ...clips].map(pathWord), ...flagsOf(options)];
}
