import { execFile } from 'node:child_process';
import { join } from 'node:path';

const CLI = join(__dirname, 'cli.js');
const MAX_OUTPUT_BYTES = 64 * 2 ** 20;

/** Runs Heatline's own command line, which keeps the recorder's code out of the editor. */
export function runCli(...args: string[]): Promise<string> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const options = { env, windowsHide: true, maxBuffer: MAX_OUTPUT_BYTES };
  return new Promise((resolve, reject) => {
    execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) => {
      if (error) {
        reject(new Error(stderr.trim().replace(/^heatline: /gm, '') || error.message));
      } else {
        resolve(stdout);
      }
    });
  });
}
