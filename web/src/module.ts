/** The command as Emscripten builds it, and how one run of it starts and ends. */

/** What the command tells the program that runs it. `native/host.cpp` is the other side. */
export interface Host {
  /** `warnings` and `text` are whole lines. The user asked for `json` if `asJson` is set. */
  report(warnings: string, text: string, json: string, asJson: boolean): void;
  /** A stage of the work, such as `reading`, begins. */
  start(stage: string): void;
  /** That stage is this far, from 0 to 1. Not every stage knows. */
  progress(share: number): void;
  stop(): void;
}

/** The part of Emscripten's file system that is used here. */
export interface FileSystem {
  cwd(): string;
  chdir(path: string): void;
  mkdirTree(path: string): void;
  readdir(path: string): string[];
  stat(path: string): {mode: number; ino: number};
  isDir(mode: number): boolean;
  readFile(path: string): Uint8Array<ArrayBuffer>;
  writeFile(path: string, data: Uint8Array | string, options: {canOwn: boolean}): void;
}

export interface Instance {
  FS: FileSystem;
  callMain(args: string[]): number;
}

export interface Settings {
  host: Host;
  /** Gets the lines that the command prints by itself, such as its help. */
  print?(line: string): void;
  printErr?(line: string): void;
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
}

export type Factory = (settings: Settings) => Promise<Instance>;

/** A new instance serves each run, so no run sees another's state and its memory goes with it. */
export function instantiate(
  factory: Factory,
  wasm: WebAssembly.Module,
  settings: Omit<Settings, 'instantiateWasm'>,
): Promise<Instance> {
  return new Promise((resolve, reject) => {
    factory({
      ...settings,
      instantiateWasm: (imports, done) => void WebAssembly.instantiate(wasm, imports).then(done, reject),
    }).then(resolve, reject);
  });
}

/** Returns the exit status. A run that the JavaScript engine stops is refused like bad input. */
export function callMain(instance: Instance, args: readonly string[], host: Host): number {
  try {
    return instance.callMain([...args]);
  } catch (error) {
    const cause = error instanceof RangeError ? 'the input is too large for WebAssembly' : 'the run stopped';
    host.report(`error: ${cause} (${error instanceof Error ? error.message : String(error)})\n`, '', '', false);
    return 2;
  }
}
