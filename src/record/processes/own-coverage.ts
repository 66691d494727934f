import { closeSync } from 'node:fs';
import { stopCoverage } from 'node:v8';

const STDERR = 2;

/**
 * NODE_V8_COVERAGE is meant for the recorded program, but Node applies it to the recorder too.
 * Once coverage is stopped, Node writes none, and its last act is to complain of that on stderr.
 * On Windows stderr cannot be closed, so there the recorder's coverage file is written instead.
 */
export function leaveCoverageToProgram(): void {
  if (process.env.NODE_V8_COVERAGE && process.platform !== 'win32') {
    stopCoverage();
    process.once('exit', () => closeSync(STDERR));
  }
}
