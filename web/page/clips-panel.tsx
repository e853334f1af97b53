/** Renaming, trimming, looping and mirroring each clip. */
import type {JSX} from 'preact';

import {baseName} from '../src/arguments.js';
import type {Choices, ClipChoice, ListedClip} from './choices.js';
import {Check, Field, NumberField} from './controls.js';

interface RowProps {
  clip: ListedClip;
  choice: ClipChoice;
  /** An export with no clip named takes them all. */
  isLast: boolean;
  losesTravel: boolean;
  isTaken(name: string): boolean;
  change(change: ClipChoice): void;
}

function ClipRow({clip, choice, isLast, losesTravel, isTaken, change}: RowProps): JSX.Element {
  const time = (key: 'start' | 'end', label: string, uncut: number): JSX.Element => (
    <NumberField label={label} value={choice[key]} placeholder={String(+uncut.toFixed(3))} onChange={(seconds) => change({[key]: seconds})} />
  );
  const rename = (name: string): string | undefined => {
    if (name.includes('=')) return 'a name cannot have “=”.';
    if (isTaken(name || clip.name)) return 'another clip has that name.';
    change({name});
    return undefined;
  };
  const flag = (key: 'loop' | 'mirror' | 'pinFeet' | 'keepTravel', label: string): JSX.Element => (
    <Check checked={choice[key]} onChange={(checked) => change({[key]: checked})}>{label}</Check>
  );
  return (
    <li role="group" aria-label={clip.name}>
      <Check checked={!choice.isLeftOut} disabled={isLast && !choice.isLeftOut} onChange={(checked) => change({isLeftOut: !checked})}>
        {clip.name}
        <small class="hint">{baseName(clip.file)}</small>
      </Check>
      <div class="edits" hidden={choice.isLeftOut}>
        <Field label="Name" value={choice.name ?? ''} placeholder={clip.name} onChange={rename} />
        {time('start', 'From', clip.start)}
        {time('end', 'To', clip.start + clip.duration)}
        <div>
          {flag('loop', 'Loop')}
          {flag('mirror', 'Add mirrored')}
          {flag('pinFeet', 'Pin feet')}
          {losesTravel && flag('keepTravel', 'Keep travel')}
        </div>
      </div>
    </li>
  );
}

interface Props {
  clips: readonly ListedClip[];
  choices: Choices;
  choose(change: Partial<Choices>): void;
}

export function ClipsPanel({clips, choices, choose}: Props): JSX.Element {
  const taken = clips.filter(({key}) => !choices.clips.get(key)?.isLeftOut);
  return (
    <fieldset>
      <legend>Clips</legend>
      <ul class="clips">
        {clips.map((clip) => {
          const choice = choices.clips.get(clip.key) ?? {};
          const change = (changed: ClipChoice): void => choose({clips: new Map([...choices.clips, [clip.key, {...choice, ...changed}]])});
          const isTaken = (name: string): boolean => clips.some((other) => other !== clip && (choices.clips.get(other.key)?.name || other.name) === name);
          return <ClipRow key={clip.key} {...{clip, choice, change, isTaken}} isLast={taken.length === 1} losesTravel={choices.travel !== 'keep'} />;
        })}
      </ul>
    </fieldset>
  );
}
