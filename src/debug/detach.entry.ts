// Runs a script in a process whose parent, this one, ends at once. On Windows the editor ends a
// debug adapter with `taskkill /T`, which takes every process that living parents lead to.
import { spawn } from 'node:child_process';

const options = { detached: true, stdio: 'ignore', windowsHide: true } as const;
spawn(process.execPath, process.argv.slice(2), options).unref();
