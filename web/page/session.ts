/** The page's state. Each change to the files or the choices exports again. */
import {baseName, type ExportJob, exportWords, isModel, pathWord} from '../src/arguments.js';
import {errorOf} from '../src/refusal.js';
import type {ExportReport, Run} from '../src/types.js';
import {type Cast, type Choices, jobFor, listClips, type ListedClip, mapName, mapText, noChoices} from './choices.js';
import {type Dropped, isGltf, isUsable, mostBytes, withFoldersRestored} from './dropped.js';
import {type JointMap, readMaps} from './joint-map.js';
import {runCommand} from './runner.js';

/** What `rigor info` says of a model, or why it cannot be read. */
export interface Contents {
  triangles: number;
  clips: number;
  isSkinned: boolean;
  error?: string;
}

export interface Outcome {
  job: ExportJob;
  /** What it was made from, the map included. */
  files: Dropped;
  /** With status 2 it has no report. */
  run: Run<ExportReport | undefined>;
}

export interface State {
  files: Dropped;
  choices: Choices;
  contents: ReadonlyMap<string, Contents>;
  /** Why some of the last drop was not taken. */
  notice: string;
  cast?: Cast;
  clips: readonly ListedClip[];
  /** How the joints were paired, by the name of each file of clips. */
  maps: ReadonlyMap<string, JointMap>;
  outcome?: Outcome;
  /** `outcome` is for the files and choices as they are now. */
  isCurrent: boolean;
  work?: {stage: string; share: number; began: number};
}

const writtenMap = '.written.map';

function castOf({files, contents, choices}: State): Cast | undefined {
  const models = [...contents].filter(([, {error}]) => !error);
  const [best] = [...models].sort(([, a], [, b]) => +b.isSkinned - +a.isSkinned || b.triangles - a.triangles);
  const [model] = models.find(([path]) => path === choices.character) ?? best ?? [];
  if (model === undefined) return undefined;
  const folder = model.slice(0, -baseName(model).length);
  return {
    model,
    clips: models.filter(([path, {clips}]) => path !== model && clips > 0).map(([path]) => path),
    // The user gave each of these files, and the worker can reach no other.
    allowOutsideFiles: [...files.keys()].some((path) => !isModel(path) && !path.startsWith(folder)),
  };
}

/** Of a glTF file, whose buffers may come with a later drop, only success is remembered. */
const knownContents = new WeakMap<File, Contents>();

export class Session {
  state: State = {
    files: new Map(),
    choices: noChoices,
    contents: new Map(),
    notice: '',
    clips: [],
    maps: new Map(),
    isCurrent: true,
  };

  onChange?: (state: State) => void;
  private running = new AbortController();
  /** What `state.clips` and `state.maps` were read from. */
  private listed?: {files: Dropped; model: string; maps: Choices['maps']};

  async add(coming: Dropped | Promise<Dropped>): Promise<void> {
    let dropped: Dropped;
    try {
      dropped = await coming;
    } catch {
      return this.set({notice: 'That folder cannot be read here. Try “Add a folder”.'});
    }
    const files = new Map(this.state.files);
    const refusals: string[] = [];
    let bytes = [...files.values()].reduce((sum, file) => sum + file.size, 0);
    const usable = [...dropped].filter(([path]) => isUsable(path)).sort(([a], [b]) => a.localeCompare(b));
    for (const [path, file] of usable) {
      const more = file.size - (files.get(path)?.size ?? 0);
      if (bytes + more > mostBytes) {
        refusals.push(`${path} was not added: this page holds up to 1 GB of files. The command has no such limit.`);
      } else {
        bytes += more;
        files.set(path, file);
      }
    }
    const others = [...dropped.keys()].filter((path) => !isUsable(path) && (usable.length === 0 || !path.includes('/')));
    if (others.length > 0) {
      const names = others.slice(0, 3).join(', ') + (others.length > 3 ? ` and ${others.length - 3} more` : '');
      refusals.push(`Not added: ${names}. rigor reads FBX, glTF, GLB, VRM, BVH and .rig files, and their textures.`);
    }
    this.set({notice: refusals.slice(-4).join('\n')});
    if (usable.some(([path, file]) => files.get(path) === file)) await this.update({files});
  }

  remove(paths: readonly string[]): Promise<void> {
    return this.update({files: new Map([...this.state.files].filter(([path]) => !paths.includes(path))), notice: ''});
  }

  choose(change: Partial<Choices>): Promise<void> {
    return this.update({choices: {...this.state.choices, ...change}});
  }

  cancel(): void {
    this.running.abort();
    this.set({work: undefined});
  }

  async update(change: Partial<State> = {}): Promise<void> {
    this.running.abort();
    const {signal} = (this.running = new AbortController());
    this.set({...change, isCurrent: false, work: {stage: 'reading', share: 0, began: Date.now()}});
    try {
      const files = await withFoldersRestored(this.state.files);
      signal.throwIfAborted();
      await this.inspect(files, signal);
      const cast = castOf(this.state);
      this.set(cast ? {cast} : {cast, clips: [], maps: new Map()});
      this.set({outcome: cast && (await this.export(cast, files, signal)), isCurrent: true, work: undefined});
    } catch (error) {
      if (!signal.aborted) this.set({notice: String(error), work: undefined});
    }
  }

  private set(change: Partial<State>): void {
    this.state = {...this.state, ...change};
    this.onChange?.(this.state);
  }

  private show(stage: string, share: number): void {
    if (this.state.work) this.set({work: {...this.state.work, stage, share}});
  }

  private async inspect(files: Dropped, signal: AbortSignal): Promise<void> {
    const models = [...files].filter(([path]) => isModel(path));
    const contents = new Map<string, Contents>();
    for (const [path, file] of models) {
      let known = knownContents.get(file);
      if (!known) {
        this.show('reading', contents.size / models.length);
        const needed = new Map([...files].filter(([other]) => other === path || /\.bin$/i.test(other)));
        const run = await runCommand(['info', pathWord(path), '--json', '--allow-outside-files'], needed, signal);
        const info = run.report as {triangles: number; clips: unknown[]; skins: {vertices: number}[]} | undefined;
        known = info
          ? {triangles: info.triangles, clips: info.clips.length, isSkinned: info.skins.some((skin) => skin.vertices > 0)}
          : {triangles: 0, clips: 0, isSkinned: false, error: errorOf(run)};
        if (info || !isGltf(path)) knownContents.set(file, known);
      }
      contents.set(path, known);
    }
    this.set({contents});
  }

  private async attempt(job: ExportJob, given: Dropped, signal: AbortSignal, more: string[] = []): Promise<Outcome> {
    const text = mapText(job as Cast, this.state.choices);
    const files = job.map ? new Map([...given, [job.map, new File([text], mapName(job as Cast))]]) : given;
    const run = await runCommand([...exportWords(job), ...more, '--json'], files, signal, this.show.bind(this));
    return {job, files, run: run as Outcome['run']};
  }

  /** Clips get their names in an export, so new files are first exported with their clips unchanged. */
  private async export(cast: Cast, files: Dropped, signal: AbortSignal): Promise<Outcome> {
    const {choices} = this.state;
    let plain: Outcome | undefined;
    const {listed} = this;
    if (listed?.files !== this.state.files || listed.model !== cast.model || listed.maps !== choices.maps) {
      const more = cast.clips.length > 0 ? ['--write-map', writtenMap] : [];
      plain = await this.attempt(jobFor(cast, choices, []), files, signal, more);
      const {report, files: written} = plain.run;
      if (written[writtenMap] || cast.clips.length === 0) {
        this.set({maps: readMaps(new TextDecoder().decode(written[writtenMap]), baseName(cast.clips[0] ?? ''))});
      }
      if (!report) return plain;
      this.set({clips: listClips(report.clips)});
      this.listed = {files: this.state.files, model: cast.model, maps: choices.maps};
    }
    const job = jobFor(cast, choices, this.state.clips);
    return plain && JSON.stringify(job) === JSON.stringify(plain.job) ? plain : this.attempt(job, files, signal);
  }
}
