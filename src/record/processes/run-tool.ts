import { execFile } from 'node:child_process';
import { findSystemTool } from '../../formats/io/system-tool';
import type { Invocation } from '../launchers/launcher';

export interface ToolResult {
  succeeded: boolean;
  /** Its standard error and output, or why it could not be started. */
  output: string;
}

const MAX_OUTPUT_BYTES = 64 * 2 ** 20;
const TABLE_PATIENCE_MS = 10_000;
const MAX_REASON_LENGTH = 300;

/** Runs a tool to its end. Only the signal makes it reject. */
export async function runTool(
  { command: [program, ...args], cwd, env }: Pick<Invocation, 'command'> & Partial<Invocation>,
  signal?: AbortSignal,
): Promise<ToolResult> {
  const result = await new Promise<ToolResult>((resolve) => {
    const options = { cwd, env, signal, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
    execFile(program, args, options, (error, stdout, stderr) => {
      const output = `${stderr}\n${stdout}`.trim();
      resolve({ succeeded: !error, output: output || `it ended with ${error?.code ?? 0}` });
    }).stdin?.end();
  });
  signal?.throwIfAborted();
  return result;
}

/** For a tool of the system that prints a table. If it fails or hangs, the text has no rows. */
export async function outputOf(name: string, args: string[]): Promise<string> {
  const program = findSystemTool(name);
  if (!program) {
    return '';
  }
  const patience = AbortSignal.timeout(TABLE_PATIENCE_MS);
  const result = await runTool({ command: [program, ...args] }, patience).catch(() => undefined);
  return result?.output ?? '';
}

/** The line of a failed tool's output that best says why, to quote within a sentence. */
export function failureOf({ output }: Pick<ToolResult, 'output'>): string {
  const lines = output.split('\n').map((line) => line.trim());
  const reason =
    lines.find((line) => /error\b.*\w/i.test(line)) ?? lines.find((line) => /\w.* /.test(line));
  return (reason ?? output).slice(0, MAX_REASON_LENGTH).replace(/\.$/, '');
}
