/** The dropped files, and which of them is the character. */
import type {JSX} from 'preact';
import {useRef} from 'preact/hooks';

import {isModel} from '../src/arguments.js';
import {Check} from './controls.js';
import {fromDialog} from './dropped.js';
import type {Contents, Session, State} from './session.js';

const counted = (count: number, noun: string): string => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

function Picker({session, isFolder}: {session: Session; isFolder: boolean}): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const take = ({currentTarget}: {currentTarget: HTMLInputElement}): void => {
    if (currentTarget.files) void session.add(fromDialog(currentTarget.files));
    currentTarget.value = ''; // So that the same file can be chosen again.
  };
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>{isFolder ? 'Add a folder' : 'Add files'}</button>
      <input ref={input} type="file" hidden multiple onChange={take} {...{webkitdirectory: isFolder}} />
    </>
  );
}

export function Pickers({session}: {session: Session}): JSX.Element {
  return (
    <div class="bar">
      <Picker session={session} isFolder={false} />
      <Picker session={session} isFolder />
    </div>
  );
}

function describe(contents: Contents | undefined, isCharacter: boolean): string {
  if (!contents) return 'Not read yet';
  if (contents.error) return 'Cannot be read, and is left out';
  if (isCharacter) return `The character: ${counted(contents.triangles, 'triangle')}, ${counted(contents.clips, 'clip')}`;
  return contents.clips > 0 ? counted(contents.clips, 'clip') : 'Has no clips, and is left out';
}

export function FilesPanel({session, state}: {session: Session; state: State}): JSX.Element {
  const paths = [...state.files.keys()];
  const others = paths.filter((path) => !isModel(path));
  const remover = (name: string, removed: string[]): JSX.Element => (
    <button type="button" aria-label={`Remove ${name}`} onClick={() => void session.remove(removed)}>Remove</button>
  );
  return (
    <fieldset>
      <legend>Files</legend>
      <ul class="files">
        {paths.filter(isModel).map((path) => {
          const contents = state.contents.get(path);
          const isCharacter = path === state.cast?.model;
          return (
            <li key={path}>
              <Check group="character" checked={isCharacter} disabled={!!contents?.error} onChange={() => void session.choose({character: path})}>
                {path}
                <small class={contents?.error ? 'error' : 'hint'}>{describe(contents, isCharacter)}</small>
              </Check>
              {remover(path, [path])}
            </li>
          );
        })}
        {others.length > 0 && (
          <li>
            <span>{counted(others.length, 'file')} of textures and buffers</span>
            {remover('the textures and buffers', others)}
          </li>
        )}
      </ul>
      <Pickers session={session} />
    </fieldset>
  );
}
