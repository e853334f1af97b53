/** The verdict in the command's own words, or the progress towards it, and what can be downloaded. */
import type {JSX} from 'preact';
import {useEffect, useState} from 'preact/hooks';

import {baseName} from '../src/arguments.js';
import {errorOf} from '../src/refusal.js';
import {commandFor, configFor} from './choices.js';
import {Check, toggled} from './controls.js';
import type {Outcome, Session, State} from './session.js';

function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], {type: 'application/octet-stream'}));
  Object.assign(document.createElement('a'), {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function Working({work, onCancel}: {work: NonNullable<State['work']>; onCancel(): void}): JSX.Element {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const clock = setInterval(() => setNow(Date.now()), 500);
    return () => clearInterval(clock);
  }, []);
  return (
    <div class="bar">
      <span class="stage">{work.stage}, {Math.max(0, Math.floor((now - work.began) / 1000))} s</span>
      <progress aria-label="Progress" value={work.share} />
      <button type="button" onClick={onCancel}>Cancel</button>
    </div>
  );
}

/** The command's advice names its flags. */
const controls = {
  '--for': 'the boxes under Engines',
  '--tolerance': 'Tolerance, under Format',
  '--accept': 'the box below',
  '--map': 'the lists under Joints',
  '--loop': 'a clip’s Loop',
  '--clip': 'a clip’s From and To',
  '--root-motion': 'the last choice under Travel',
};

function Legend({text}: {text: string}): JSX.Element {
  const named = Object.entries(controls).filter(([flag]) => text.includes(`${flag} `) || text.includes(`${flag}.`));
  return (
    <>
      {named.length > 0 && <p class="hint">On this page, {named.map(([flag, control]) => `for ${flag} use ${control}`).join('; ')}.</p>}
      {text.includes('No such file') && <p class="hint">Drop the missing file here too, by itself or in its folder.</p>}
    </>
  );
}

/** A report's first paragraph is its verdict, and then what to do. */
function Words({run}: Outcome): JSX.Element {
  if (!run.report) return <><h2>Not exported</h2><p class="lines">{errorOf(run)}</p><Legend text={errorOf(run)} /></>;
  const [verdict, ...advice] = run.text.split('\n\n')[0]?.trim().split('\n') ?? [];
  const losses = run.warnings.filter((line) => line.includes('LOST'));
  return (
    <>
      <h2>{verdict?.replace(/^exported\//, '')}</h2>
      {[...advice, ...losses].map((line) => <p key={line}>{line}</p>)}
      <Legend text={`${[...advice, ...losses].join(' ')} `} />
    </>
  );
}

function looksOf({outcome, isCurrent}: State): string {
  if (!isCurrent) return 'stale';
  return ['right', 'wrong'][outcome?.run.status ?? 2] ?? 'refused';
}

export function Verdict({session, state}: {session: Session; state: State}): JSX.Element {
  const {outcome, work, isCurrent, choices} = state;
  const bytes = outcome?.run.files[outcome.job.output];
  const kinds = new Set([...choices.accept, ...(outcome?.run.report?.lost ?? [])]);
  return (
    <section class="verdict" aria-label="Verdict" data-looks={looksOf(state)}>
      <div class="words" role="status">
        {outcome ? <Words {...outcome} /> : isCurrent && <h2>There is no character to export yet</h2>}
      </div>
      {outcome?.run.report && [...kinds].sort().map((kind) => (
        <Check key={kind} checked={choices.accept.includes(kind)} onChange={() => void session.choose({accept: toggled(choices.accept, kind)})}>
          Accept the loss of kind “{kind}”
        </Check>
      ))}
      {work && <Working work={work} onCancel={() => session.cancel()} />}
      {!work && !isCurrent && (
        <div class="bar">
          <span>Cancelled. Your files and choices are kept.</span>
          <button type="button" onClick={() => void session.update()}>Export again</button>
        </div>
      )}
      {isCurrent && outcome && bytes && (
        <div class="bar">
          <button type="button" class="main" onClick={() => download(baseName(outcome.job.output), bytes)}>
            Download {baseName(outcome.job.output)}
          </button>
          <span class="hint">{Math.ceil(bytes.length / 1000).toLocaleString('en')} kB</span>
        </div>
      )}
    </section>
  );
}

export function FullReport({run}: Outcome): JSX.Element {
  return (
    <details>
      <summary>The full report{run.warnings.length > 0 && ', and its warnings'}</summary>
      <pre tabIndex={0}>{[run.text, ...run.warnings].join('\n')}</pre>
    </details>
  );
}

export function Repeat({job, files}: Outcome): JSX.Element {
  const map = job.map === undefined ? undefined : files.get(job.map);
  return (
    <details>
      <summary>Do the same without this page</summary>
      <p>Run this where the files or folders that you dropped are{map && ', with the map beside them'}:</p>
      <pre tabIndex={0} class="command">{commandFor(job)}</pre>
      <p>Or keep the config file there, and run <code>npx rigor export --config export.toml</code>. That works in any shell.</p>
      <div class="bar">
        <button type="button" onClick={() => download('export.toml', configFor(job))}>Download export.toml</button>
        {map && <button type="button" onClick={() => download(map.name, map)}>Download {map.name}</button>}
      </div>
    </details>
  );
}
