/** The text of `--write-map` and `--map`, as a table. docs/retargeting.md has the format. */

/** One joint of the character. An empty `source` or `role` is none. */
export interface Row {
  joint: string;
  source: string;
  role: string;
}

/** The map for one file of clips. */
export interface JointMap {
  rows: readonly Row[];
  /** What there is to choose from. */
  sources: readonly string[];
  roles: readonly string[];
}

const wordsOf = (line: string): string[] =>
  [...line.matchAll(/"((?:\\.|[^"\\])*)"|[^ ]+/g)].map(([word, quoted]) => quoted?.replace(/\\(.)/g, '$1') ?? word);

const quoted = (name: string): string => (/[ "]|^#/.test(name) ? `"${name.replace(/["\\]/g, '\\$&')}"` : name);

function readSection(text: string): JointMap {
  const rows: Row[] = [];
  const sources: string[] = [];
  const roles: string[] = [];
  let heading = '';
  for (const line of text.split('\n')) {
    if (line.startsWith('#   ')) {
      const spare = wordsOf(line.slice(1));
      if (heading.includes('roles')) roles.push(...spare);
      else if (heading.includes('the model')) rows.push(...spare.map((joint) => ({joint, source: '', role: ''})));
      else sources.push(...spare);
    } else if (line.startsWith('#')) {
      heading = line;
    } else {
      const [role, joint, source] = wordsOf(line);
      if (!role || !joint || !source) continue;
      rows.push({joint, source, role: role === '-' ? '' : role});
      sources.push(source);
      if (role !== '-') roles.push(role);
    }
  }
  return {rows, sources: [...new Set(sources)], roles};
}

/** By the names of the files of clips. A map for one file has no name, so `only` gives it. */
export function readMaps(text: string, only: string): Map<string, JointMap> {
  const [unnamed = '', ...named] = text.split(/^\[(.*)\]$/m);
  const maps = new Map<string, JointMap>(unnamed ? [[only, readSection(unnamed)]] : []);
  for (let i = 0; i < named.length; i += 2) maps.set(named[i] ?? '', readSection(named[i + 1] ?? ''));
  return maps;
}

export function writeMaps(maps: Iterable<[string, readonly Row[]]>): string {
  const line = ({joint, source, role}: Row): string => `${role || '-'}  ${quoted(joint)}  ${quoted(source)}\n`;
  return [...maps].map(([file, rows]) => `[${file}]\n${rows.filter((row) => row.source).map(line).join('')}`).join('\n');
}

/** A role belongs to one joint, so the joint that had it loses it. */
export function withRow(rows: readonly Row[], changed: Row): Row[] {
  return rows.map((row) => {
    if (row.joint === changed.joint) return changed;
    return row.role === changed.role ? {...row, role: ''} : row;
  });
}
