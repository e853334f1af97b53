/** The page to drop files on. */
import './page.css';

import {type JSX, render} from 'preact';
import {useEffect, useState} from 'preact/hooks';

import {baseName} from '../src/arguments.js';
import {type Choices, mapKey} from './choices.js';
import {ClipsPanel} from './clips-panel.js';
import {fromDrop} from './dropped.js';
import {FilesPanel, Pickers} from './files-panel.js';
import type {Row} from './joint-map.js';
import {MapPanel} from './map-panel.js';
import {OutputPanel} from './output-panel.js';
import {Preview} from './preview.js';
import {type Outcome, Session, type State} from './session.js';
import {FullReport, Repeat, Verdict} from './verdict.js';

const session = new Session();
const choose = (change: Partial<Choices>): void => void session.choose(change);

function Welcome(): JSX.Element {
  return (
    <section class="welcome">
      <h2>Drop a character here, with its clips and textures</h2>
      <p>FBX, glTF, GLB, VRM or BVH, as files or as a folder. The clips may be from another character.</p>
      <p>You get one file for your engine, and learn whether it plays there as it was authored.</p>
      <Pickers session={session} />
    </section>
  );
}

function Maps({cast, maps, choices, outcome}: State): JSX.Element | null {
  if (!cast || maps.size === 0) return null;
  return (
    <fieldset>
      <legend>Joints</legend>
      {cast.clips.map((path, i) => {
        const key = mapKey(cast.model, path);
        const map = maps.get(baseName(path));
        const correct = (rows?: readonly Row[]): void => {
          const others = [...choices.maps].filter(([other]) => other !== key);
          choose({maps: new Map(rows ? [...others, [key, rows]] : others)});
        };
        const isRetargeted = outcome?.run.report?.merged[i]?.retargeted ?? false;
        return map && <MapPanel key={key} file={path} corrected={choices.maps.get(key)} {...{map, isRetargeted, correct}} />;
      })}
    </fieldset>
  );
}

function Workbench(state: State): JSX.Element {
  const {outcome, choices, clips, isCurrent} = state;
  // A refusal, as of a clip that is cut to nothing, leaves the last picture there.
  const [shown, setShown] = useState<Outcome>();
  useEffect(() => {
    if (!outcome || outcome.run.report) setShown(outcome);
  }, [outcome]);
  return (
    <>
      <Verdict session={session} state={state} />
      <div class="columns">
        <div class="result" data-stale={shown !== outcome || !isCurrent}>
          {shown?.run.report && <Preview outcome={shown} report={shown.run.report} />}
          {outcome?.run.report && isCurrent && <><FullReport {...outcome} /><Repeat {...outcome} /></>}
        </div>
        <div class="choices">
          <FilesPanel session={session} state={state} />
          <OutputPanel choices={choices} choose={choose} />
          {clips.length > 0 && <ClipsPanel clips={clips} choices={choices} choose={choose} />}
          <Maps {...state} />
        </div>
      </div>
    </>
  );
}

function Page(): JSX.Element {
  const [state, setState] = useState(session.state);
  session.onChange = setState;
  const problems = [...state.notice.split('\n'), ...[...state.contents.values()].map(({error}) => error)].filter(Boolean);
  return (
    <>
      <header>
        <h1>rigor</h1>
        <p class="hint">Your files stay on this device.</p>
      </header>
      <div role="alert">{problems.map((problem) => <p key={problem} class="problem">{problem}</p>)}</div>
      {state.files.size === 0 ? <Welcome /> : <Workbench {...state} />}
    </>
  );
}

const showDrop = (isOver: boolean): boolean => document.body.classList.toggle('dropping', isOver);
addEventListener('dragover', (event) => {
  event.preventDefault();
  showDrop(true);
});
addEventListener('dragleave', () => showDrop(false));
addEventListener('drop', (event) => {
  event.preventDefault();
  showDrop(false);
  if (event.dataTransfer) void session.add(fromDrop(event.dataTransfer));
});

const main = document.querySelector('main') as HTMLElement;
main.replaceChildren();
render(<Page />, main);
