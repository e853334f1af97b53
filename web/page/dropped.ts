/** From a drop or a file dialog to the files that an export can use. */
import {baseName, isModel} from '../src/arguments.js';

/** By path. A dropped folder's name is the first part of its files' paths. */
export type Dropped = ReadonlyMap<string, File>;

/** All of them are in the worker's memory at once, beside what is made of them. */
export const mostBytes = 2 ** 30;

/** Buffers and textures. A folder of work has much else, which is never read. */
const isReferable = (path: string): boolean => /\.(bin|png|jpe?g|tga|bmp|webp|avif|ktx2|dds|tiff?|gif)$/i.test(path);

const isHidden = (path: string): boolean => /(^|\/)\./.test(path);

export const isUsable = (path: string): boolean => !isHidden(path) && (isModel(path) || isReferable(path));

export function fromDialog(files: FileList): Dropped {
  return new Map([...files].map((file) => [file.webkitRelativePath || file.name, file]));
}

async function* filesBelow(entry: FileSystemEntry): AsyncGenerator<[string, File]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    yield [entry.fullPath.slice(1), file];
    return;
  }
  if (isHidden(entry.name)) return;
  // A folder is listed in batches, and an empty one ends it.
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const inside of batch) yield* filesBelow(inside);
  }
}

async function* filesInside(folder: FileSystemDirectoryHandle, path: string): AsyncGenerator<[string, File]> {
  for await (const [name, handle] of folder) {
    if (handle instanceof FileSystemFileHandle) yield [`${path}/${name}`, await handle.getFile()];
    else if (!isHidden(name)) yield* filesInside(handle as FileSystemDirectoryHandle, `${path}/${name}`);
  }
}

/** Only Chromium has handles, and it needs them: it cannot list an entry for a page from the disk. */
type Item = DataTransferItem & {getAsFileSystemHandle?(): Promise<FileSystemDirectoryHandle>};

export async function fromDrop(transfer: DataTransfer): Promise<Dropped> {
  // The items are gone after the first `await`.
  const items = [...transfer.items].map((item: Item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? {entry, handle: item.getAsFileSystemHandle?.()} : {file: item.getAsFile()};
  });
  const found = new Map<string, File>();
  for (const {entry, handle, file} of items) {
    if (file) found.set(file.name, file);
    if (!entry) continue;
    for await (const [path, inside] of handle ? filesInside(await handle, entry.name) : filesBelow(entry)) found.set(path, inside);
  }
  return found;
}

/** The JSON of a glTF file. In a binary one it follows a header of 20 bytes, which gives its length. */
async function jsonOf(file: File): Promise<string> {
  const header = new DataView(await file.slice(0, 20).arrayBuffer());
  const isBinary = (await file.slice(0, 4).text()) === 'glTF';
  return (isBinary ? file.slice(20, 20 + header.getUint32(12, true)) : file).text();
}

async function referencesOf(gltf: File): Promise<string[]> {
  try {
    const {buffers = [], images = []} = JSON.parse(await jsonOf(gltf)) as Record<string, {uri?: string}[]>;
    return [...buffers, ...images].flatMap(({uri}) => (uri && !uri.includes(':') ? [decodeURIComponent(uri)] : []));
  } catch {
    return []; // The command will say what is wrong with it.
  }
}

export const isGltf = (path: string): boolean => /\.(gltf|glb|vrm)$/i.test(path);

/**
 * A file that is dropped by itself comes without its folder. This also puts it where a glTF file
 * expects it. The FBX reader looks beside its file anyway.
 */
export async function withFoldersRestored(files: Dropped): Promise<Dropped> {
  const all = new Map(files);
  for (const [path, file] of files) {
    if (!isGltf(path)) continue;
    for (const reference of await referencesOf(file)) {
      const wanted = path.slice(0, -baseName(path).length) + reference.replace(/^\.\//, '');
      const loose = files.get(baseName(reference));
      if (loose && isUsable(wanted) && !wanted.split('/').includes('') && !all.has(wanted)) all.set(wanted, loose);
    }
  }
  return all;
}
