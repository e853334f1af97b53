/** What kind of file to make, and for which engines. */
import type {JSX} from 'preact';

import type {Engine} from '../src/types.js';
import type {Choices} from './choices.js';
import {Check, NumberField, toggled} from './controls.js';

const engineNames: Record<Engine, string> = {
  three: 'three.js',
  babylon: 'Babylon.js',
  godot: 'Godot',
  unity: 'Unity',
  unreal: 'Unreal',
  bevy: 'Bevy',
  blender: 'Blender',
};

export function OutputPanel({choices, choose}: {choices: Choices; choose(change: Partial<Choices>): void}): JSX.Element {
  const isGlb = choices.format === 'glb';
  const option = <Key extends 'format' | 'travel'>(key: Key, value: Choices[Key], label: string): JSX.Element => (
    <Check group={key} checked={choices[key] === value} onChange={() => choose({[key]: value})}>{label}</Check>
  );
  return (
    <>
      <fieldset disabled={!isGlb}>
        <legend>Engines</legend>
        {(Object.entries(engineNames) as [Engine, string][]).map(([engine, name]) => (
          <Check key={engine} checked={choices.engines.includes(engine)} onChange={() => choose({engines: toggled(choices.engines, engine)})}>
            {name}
          </Check>
        ))}
        <p class="hint">With none ticked, the file is judged in all of them.</p>
      </fieldset>
      <fieldset>
        <legend>Format</legend>
        {option('format', 'glb', 'GLB, for engines')}
        {option('format', 'rig', '.rig, for rigor’s runtime')}
        <Check checked={isGlb && choices.compress} disabled={!isGlb} onChange={(compress) => choose({compress})}>
          Compress with meshoptimizer
        </Check>
        <NumberField label="Tolerance, as a share of the character’s size" placeholder="0.001" value={choices.tolerance} onChange={(tolerance) => choose({tolerance})} />
      </fieldset>
      <fieldset>
        <legend>Travel</legend>
        {option('travel', 'keep', 'As it is')}
        {option('travel', 'in-place', 'In place')}
        {option('travel', 'root-motion', 'As root motion')}
      </fieldset>
    </>
  );
}
