/** What the user has chosen, and the export that it stands for. */
import {quote} from 'shlex';
import {stringify} from 'smol-toml';

import {baseName, type ExportJob, exportWords, settingsOf, stem} from '../src/arguments.js';
import type {Engine, ExportedClip} from '../src/types.js';
import {type Row, writeMaps} from './joint-map.js';

/** Times are in seconds, on the clock of the clip's own file. */
export interface ClipChoice {
  isLeftOut?: boolean;
  name?: string;
  start?: number;
  end?: number;
  loop?: boolean;
  mirror?: boolean;
  pinFeet?: boolean;
  keepTravel?: boolean;
}

export interface Choices {
  /** Unless the user names one, it is the file with the most to draw. */
  character?: string;
  format: 'glb' | 'rig';
  /** With none, every engine is judged. */
  engines: readonly Engine[];
  travel: 'keep' | 'in-place' | 'root-motion';
  compress: boolean;
  tolerance?: number;
  accept: readonly string[];
  /** By `ListedClip.key`. Those of a file that is gone stay, for when it is dropped again. */
  clips: ReadonlyMap<string, ClipChoice>;
  /** Corrected maps, by `mapKey`. */
  maps: ReadonlyMap<string, readonly Row[]>;
}

export const noChoices: Choices = {
  format: 'glb',
  engines: [],
  travel: 'keep',
  compress: false,
  accept: [],
  clips: new Map(),
  maps: new Map(),
};

/** Which file is which. */
export interface Cast {
  model: string;
  clips: readonly string[];
  allowOutsideFiles: boolean;
}

/** A clip as an export without changes has it. Its name may change with the other files, and its key does not. */
export type ListedClip = ExportedClip & {key: string};

export function listClips(clips: readonly ExportedClip[]): ListedClip[] {
  const counts = new Map<string, number>();
  return clips.map((clip) => {
    const take = JSON.stringify([clip.file, clip.take]);
    counts.set(take, (counts.get(take) ?? 0) + 1);
    return {...clip, key: `${take}${counts.get(take)}`};
  });
}

export const mapKey = (model: string, clips: string): string => JSON.stringify([model, clips]);

export const mapName = (cast: Cast): string => `${stem(cast.model)}.map`;

/** Empty unless a map was corrected. rigor pairs the other files by itself. */
export function mapText(cast: Cast, choices: Choices): string {
  return writeMaps(
    cast.clips.flatMap((path): [string, readonly Row[]][] => {
      const rows = choices.maps.get(mapKey(cast.model, path));
      return rows ? [[baseName(path), rows]] : [];
    }),
  );
}

/** In a flag, `=` ends a new name and `*` stands for any text. `?` fits either. */
const patternFor = (name: string): string => name.replace(/[=*]/g, '?');

function clipFlag(clip: ListedClip, {name, start, end}: ClipChoice): string {
  const pattern = patternFor(clip.name);
  const hasSpan = start !== undefined || end !== undefined || /@.*:/.test(pattern);
  return `${name ? `${name}=` : ''}${pattern}${hasSpan ? `@${start ?? ''}:${end ?? ''}` : ''}`;
}

/** With no `clips` listed yet, every clip is taken as it is. */
export function jobFor(cast: Cast, choices: Choices, clips: readonly ListedClip[]): ExportJob {
  const all = clips.map((clip) => ({clip, choice: choices.clips.get(clip.key) ?? {}}));
  const taken = all.filter(({choice}) => !choice.isLeftOut);
  const isPicked = all.some(({choice}) => choice.isLeftOut || choice.name || (choice.start ?? choice.end) !== undefined);
  const those = (flag: keyof ClipChoice): string[] =>
    taken.filter(({choice}) => choice[flag]).map(({clip, choice}) => patternFor(choice.name || clip.name));
  const isGlb = choices.format === 'glb';
  return {
    ...cast,
    output: `exported/${stem(cast.model)}.${choices.format}`,
    for: isGlb ? choices.engines : [],
    clip: isPicked ? taken.map(({clip, choice}) => clipFlag(clip, choice)) : [],
    loop: those('loop'),
    pinFeet: those('pinFeet'),
    mirror: those('mirror'),
    inPlace: choices.travel === 'in-place',
    // A .rig holds each clip's root motion without being asked.
    rootMotion: isGlb && choices.travel === 'root-motion',
    keepTravel: choices.travel === 'keep' ? [] : those('keepTravel'),
    compress: isGlb && choices.compress,
    tolerance: choices.tolerance,
    accept: choices.accept,
    map: mapText(cast, choices) ? mapName(cast) : undefined,
  };
}

/** For a POSIX shell. */
export const commandFor = (job: ExportJob): string => ['npx', 'rigor', ...exportWords(job)].map(quote).join(' ');

export const configFor = (job: ExportJob): string => stringify(Object.fromEntries(settingsOf(job)));
