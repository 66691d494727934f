import { accessSync } from 'node:fs';

/** `mode` is made of `fs.constants`, such as `R_OK`. */
export function mayAccess(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}
