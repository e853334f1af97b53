/**
 * In WebAssembly the command knows only POSIX paths. Windows takes those too, for files on the
 * current drive.
 */

/** `/Users/me` for `C:\Users\me`. */
export function posixFolder(folder: string): string {
  return folder.replace(/^[a-z]:/i, '').replaceAll('\\', '/');
}

/** A path, or a flag that ends in one. Other words hold no backslash, and stay as they are. */
export function posixArgument(argument: string, folder: string): string {
  const drive = new RegExp(`^(--[a-z-]+=)?${folder.charAt(0)}:(?=[\\\\/])`, 'i');
  return (/^[a-z]:/i.test(folder) ? argument.replace(drive, '$1') : argument).replaceAll('\\', '/');
}
