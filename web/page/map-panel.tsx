/** Which joint of a file of clips drives which of the character. */
import type {JSX} from 'preact';
import {useState} from 'preact/hooks';

import {type JointMap, type Row, withRow} from './joint-map.js';

interface Props {
  file: string;
  map: JointMap;
  isRetargeted: boolean;
  corrected?: readonly Row[];
  /** With no rows, rigor pairs the joints again. */
  correct(rows?: readonly Row[]): void;
}

function Table({map, corrected, correct}: Props): JSX.Element {
  const rows = corrected ?? map.rows;
  const list = (row: Row, key: 'source' | 'role', label: string, names: readonly string[]): JSX.Element => (
    <select aria-label={`${row.joint}: ${label}`} value={row[key]} onChange={({currentTarget}) => correct(withRow(rows, {...row, [key]: currentTarget.value}))}>
      <option value="">–</option>
      {names.map((name) => <option key={name} value={name}>{name}</option>)}
    </select>
  );
  return (
    <>
      <p class="hint">A joint with a role is posed as that part of a humanoid. One without turns as its source does.</p>
      {corrected && <button type="button" onClick={() => correct()}>Undo my corrections</button>}
      <div class="scrolls">
        <table>
          <thead>
            <tr><th>The character’s joint</th><th>Driven by</th><th>Role</th></tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.joint}>
                <th scope="row">{row.joint}</th>
                <td>{list(row, 'source', 'driven by', map.sources)}</td>
                <td>{list(row, 'role', 'role', map.roles)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

export function MapPanel(props: Props): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const {file, map, corrected, isRetargeted} = props;
  const paired = (corrected ?? map.rows).filter((row) => row.source).length;
  return (
    <details onToggle={({currentTarget}) => setOpen(currentTarget.open)}>
      <summary>
        {file}: {isRetargeted && 'retargeted, '}{paired} of {map.rows.length} joints paired{corrected && ', corrected'}
      </summary>
      {isOpen && <Table {...props} />}
    </details>
  );
}
