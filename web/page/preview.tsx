/** The export beside its source, and the controls that play them. */
import type {JSX} from 'preact';
import {useEffect, useMemo, useRef, useState} from 'preact/hooks';

import {baseName, exportWords, isModel} from '../src/arguments.js';
import {errorOf} from '../src/refusal.js';
import type {ExportedClip, ExportReport} from '../src/types.js';
import type {Actor} from './actor.js';
import type {Dropped} from './dropped.js';
import {runCommand} from './runner.js';
import type {Outcome} from './session.js';
import {Stage} from './stage.js';

interface Playable {
  glb: Uint8Array<ArrayBuffer>;
  clips: readonly ExportedClip[];
}

/** three.js cannot play an FBX file's scale rules or a `.rig`, so each is shown through an export of it alone. */
async function playableOf(model: string, files: ReadonlyMap<string, Blob>, signal: AbortSignal): Promise<Playable> {
  const output = '.preview/preview.glb';
  const words = exportWords({model, clips: [], output, for: 'three', allowOutsideFiles: true});
  const run = await runCommand([...words, '--json'], files, signal);
  const glb = run.files[output];
  if (!glb) throw new Error(errorOf(run));
  return {glb, clips: (run.report as ExportReport).clips};
}

const knownSources = new WeakMap<File, {textures: number; playable: Playable}>();

async function sourceOf(path: string, all: Dropped, signal: AbortSignal): Promise<Playable> {
  const files = new Map([...all].filter(([other]) => other === path || !isModel(other)));
  const file = files.get(path) as File;
  const textures = texturesOf(all);
  const known = knownSources.get(file);
  if (known?.textures === textures) return known.playable;
  const playable = await playableOf(path, files, signal);
  knownSources.set(file, {textures, playable});
  return playable;
}

/** A number that changes with the buffers and textures among `files`. */
function texturesOf(files: Dropped): number {
  const others = [...files].filter(([path]) => !isModel(path) && !path.endsWith('.map'));
  return others.reduce((sum, [, file]) => sum + file.size + file.lastModified, 0);
}

interface Side {
  actor?: Actor;
  clips?: readonly ExportedClip[];
  error?: string;
}

/** Loads a side again whenever one of `inputs` changes. */
function useSide(stage: Stage | undefined, make: (signal: AbortSignal) => Promise<Playable>, inputs: unknown[]): Side {
  const [side, setSide] = useState<Side>({});
  useEffect(() => {
    if (!stage) return;
    const job = new AbortController();
    let actor: Actor | undefined;
    const load = async (): Promise<Side> => {
      const {glb, clips} = await make(job.signal);
      actor = await stage.load(glb);
      return {actor, clips};
    };
    void load()
      .catch((error: unknown) => ({error: error instanceof Error ? error.message : String(error)}))
      .then((loaded) => job.signal.aborted || setSide(loaded));
    return () => {
      job.abort();
      setSide({});
      actor?.dispose();
    };
  }, [stage, ...inputs]);
  return side;
}

function Caption({side, children}: {side: Side; children: string}): JSX.Element {
  return (
    <p data-ready={side.actor !== undefined}>
      {children}
      {side.actor?.lacksTexture && <span class="error"> has a texture that three.js cannot show</span>}
      {side.error ? <span class="error"> cannot be shown: {side.error}</span> : !side.actor && ', loading…'}
    </p>
  );
}

export function Preview({outcome, report}: {outcome: Outcome; report: ExportReport}): JSX.Element {
  const {job, files, run} = outcome;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [stage, setStage] = useState<Stage>();
  const [lacksWebGl, setLacksWebGl] = useState(false);
  const [views, setViews] = useState(0);
  const [picked, setPicked] = useState({name: '', index: 0});
  const [clock, setClock] = useState(0);
  const [isPlaying, setPlaying] = useState(() => !matchMedia('(prefers-reduced-motion)').matches);

  // A clip that is renamed keeps its place in the list.
  const clip = report.clips.find(({name}) => name === picked.name) ?? report.clips[picked.index] ?? report.clips[0];
  const duration = clip?.duration ?? 0;
  const time = Math.min(clock, duration);
  const sourcePath = clip?.file.replace(/^\.\//, '') || job.model;
  const bytes = run.files[job.output] as Uint8Array<ArrayBuffer>;

  const result = useSide(
    stage,
    async (signal) =>
      job.output.endsWith('.rig')
        ? playableOf(baseName(job.output), new Map([[baseName(job.output), new Blob([bytes])]]), signal)
        : {glb: bytes, clips: report.clips},
    [bytes],
  );
  const source = useSide(stage, (signal) => sourceOf(sourcePath, files, signal), [files.get(sourcePath), texturesOf(files)]);
  const original = useMemo(() => source.clips?.find(({take}) => take === clip?.take), [source, clip]);

  useEffect(() => {
    try {
      setStage(new Stage(canvas.current as HTMLCanvasElement, () => setViews((count) => count + 1)));
    } catch {
      setLacksWebGl(true);
    }
  }, []);
  useEffect(() => result.actor?.play(clip?.name), [result, clip]);
  useEffect(() => {
    source.actor?.play(original?.name, report.merged.find(({file}) => file === clip?.file)?.rotation);
  }, [source, original, clip]);
  useEffect(() => {
    const cut = (clip?.start ?? 0) - (original?.start ?? 0);
    stage?.draw([{actor: source.actor, time: time + cut}, {actor: result.actor, time}]);
  }, [stage, source, result, clip, time, views]);
  useEffect(() => {
    if (!isPlaying || duration === 0) return;
    let last = performance.now();
    let frame = requestAnimationFrame(function tick(now) {
      const step = Math.max(now - last, 0) / 1000;
      setClock((before) => (before + step) % duration);
      last = now;
      frame = requestAnimationFrame(tick);
    });
    return () => cancelAnimationFrame(frame);
  }, [isPlaying, duration]);

  if (lacksWebGl) return <p class="hint">This browser has no WebGL, so there is no preview. The export is not affected.</p>;
  return (
    <section class="preview" aria-label="Preview">
      <div class="picture">
        <canvas ref={canvas} tabIndex={0} aria-label="The source beside the export. Arrow keys turn them; plus and minus zoom." />
        <Caption side={source}>{`Source: ${baseName(sourcePath)}`}</Caption>
        <Caption side={result}>{`Export: ${baseName(job.output)}`}</Caption>
      </div>
      {clip && (
        <div class="transport">
          <button type="button" onClick={() => setPlaying(!isPlaying)}>{isPlaying ? 'Pause' : 'Play'}</button>
          <select
            aria-label="Clip to show"
            value={clip.name}
            onChange={({currentTarget: list}) => {
              setPicked({name: list.value, index: list.selectedIndex});
              setClock(0);
            }}
          >
            {report.clips.map(({name}) => <option key={name} value={name}>{name}</option>)}
          </select>
          <input
            type="range"
            aria-label="Time"
            max={duration}
            step="any"
            value={time}
            onFocus={() => setPlaying(false)}
            onInput={({currentTarget}) => setClock(currentTarget.valueAsNumber)}
          />
          <span class="clock" title="On the source's clock, as a clip's From and To are">{(clip.start + time).toFixed(2)} s</span>
        </div>
      )}
    </section>
  );
}
