/** What the functions on bytes take and give. docs/command.md explains each flag and member. */

/** Contents by relative path: models, with the buffers and textures that they refer to. */
export type Files = Readonly<Record<string, Uint8Array | ArrayBuffer | string>>;

/** Called as a stage, such as `reading`, goes from 0 to 1. Not every stage reports past 0. */
export type Progress = (stage: string, share: number) => void;

export type Engine = 'three' | 'babylon' | 'godot' | 'unity' | 'unreal' | 'bevy' | 'blender';
type ScaleRule = 'classic' | 'softimage' | 'aligned';
type OneOrMore<T> = T | readonly T[];

/** Each option is the command's flag of that name: `inPlace` is `--in-place`. */
export interface Options {
  /** A share of the model's size. 0.001 unless given. */
  tolerance?: number;
  rule?: OneOrMore<string>;
  /** The unit of BVH files, by name or in metres. */
  unit?: 'mm' | 'cm' | 'm' | 'inch' | 'foot' | number;
  up?: 'y' | 'z';
  /** Lets a model refer to those of `files` that are outside its own folder. */
  allowOutsideFiles?: boolean;
  verbose?: boolean;
  /** The name of a page to write, which shows the differences. */
  html?: string;
  onProgress?: Progress;
}

export interface CheckOptions extends Options {
  for?: OneOrMore<Engine | ScaleRule>;
  accept?: OneOrMore<string>;
  /** One of `files`. */
  baseline?: string;
  writeBaseline?: string;
}

export interface CompareOptions extends Options {
  for?: Engine | ScaleRule;
  jointsOnly?: boolean;
}

export interface ExportOptions extends Options {
  /** The first model among `files`, unless given. */
  model?: string;
  /** The other models among `files`, unless given. */
  clips?: readonly string[];
  /** A name that ends in `.glb` or `.rig`. `exported/MODEL.glb` unless given. */
  output?: string;
  for?: OneOrMore<Engine | ScaleRule>;
  accept?: OneOrMore<string>;
  /** `[NAME=]CLIP[@START:END]` for each clip to take. */
  clip?: OneOrMore<string>;
  /** One of `files`. */
  map?: string;
  writeMap?: string;
  inPlace?: boolean;
  rootMotion?: boolean;
  keepTravel?: OneOrMore<string>;
  loop?: OneOrMore<string>;
  pinFeet?: OneOrMore<string>;
  mirror?: OneOrMore<string>;
  clipsOnly?: boolean;
  compress?: boolean;
  fps?: number;
  weights?: number;
  precision?: number;
  event?: OneOrMore<string>;
  footsteps?: OneOrMore<string>;
  keep?: OneOrMore<string>;
}

/** The command's JSON. The members that most programs read are named here. */
interface Json {
  [member: string]: unknown;
}

export interface EngineVerdict extends Json {
  engine: string;
  passed: boolean;
  joint_distance: number;
  vertex_distance: number;
  import_fps: number | null;
}

export interface CheckReport extends Json {
  passed: boolean;
  files: (Json & {
    file: string;
    passed: boolean;
    engines: EngineVerdict[];
    findings: (Json & {kind: string; message: string; engines: string[]})[];
    lost: string[];
  })[];
}

export interface CompareReport extends Json {
  passed: boolean;
  joint_distance: number;
  vertex_distance: number;
  cause: (Json & {kind: string; message: string}) | null;
}

export interface ExportedClip extends Json {
  name: string;
  duration: number;
  /** The file and the take that it came from, and when it starts there. */
  file: string;
  take: string;
  start: number;
  mirror_of?: string;
}

export interface ExportReport extends Json {
  passed: boolean;
  bytes: number;
  joint_distance: number;
  vertex_distance: number;
  engines: EngineVerdict[];
  limits: {kind: string; remedy: string}[];
  lost: string[];
  clips: ExportedClip[];
  merged: (Json & {file: string; retargeted: boolean; rotation: number[]})[];
}

/** One run of the command. */
export interface Run<Report = unknown> {
  /** 0 if all is right, 1 if something differs or is lost, and 2 for bad input. */
  status: number;
  /** The report for people, with the verdict first. */
  text: string;
  /** Losses first. An error is one of them. */
  warnings: string[];
  report: Report;
  /** All that was written, by path. */
  files: Record<string, Uint8Array<ArrayBuffer>>;
}

export interface Result<Report> extends Run<Report> {
  /** It was measured, and is right. */
  passed: boolean;
}

export interface Exported extends Result<ExportReport> {
  /** The GLB or the `.rig`. It is written even where it is wrong in some engine. */
  bytes: Uint8Array<ArrayBuffer>;
}
