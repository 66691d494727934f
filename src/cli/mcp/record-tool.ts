import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { mkdir, mkdtemp, rmdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { InputError, type Progress } from '../../engine/engine';
import { printable } from '../../presentation/listing-text';
import { DEFAULT_COLLECTOR } from '../../protocol/debug';
import { AGENT_RUN_FILE, AGENT_RUN_PREFIX } from '../../protocol/runs';
import {
  startRecording,
  type RecordingRequest,
  type RecordingResult,
} from '../../record/recording';
import { explainRun } from './explain-tool';
import { answering, COMMAND_INPUTS, environmentWith, RUNS_A_COMMAND } from './tool';

const KEPT_OUTPUT_CHARACTERS = 600;

const INPUT = z.object({
  ...COMMAND_INPUTS,
  stopAfterSeconds: z
    .number()
    .min(1)
    .max(3600)
    .default(120)
    .describe(
      'A program that still runs then, such as a server, is stopped as by Ctrl-C. The run is kept.',
    ),
});
type Input = z.infer<typeof INPUT>;

export function addRecordTool(server: McpServer, runsFolder: string | undefined): void {
  server.registerTool(
    'record',
    {
      title: 'Run a command under the profiler',
      description:
        'RUNS A COMMAND on this machine, and profiles every Node.js process that it starts. Gives the path of the saved run, and its explanation.',
      inputSchema: INPUT,
      annotations: RUNS_A_COMMAND,
    },
    answering((input: Input, progress) => record(input, runsFolder ?? tmpdir(), progress)),
  );
}

async function record(
  input: Input,
  runsFolder: string,
  progress: Required<Progress>,
): Promise<string> {
  const folder = await newRunFolder(resolve(runsFolder));
  let output = '';
  const request: RecordingRequest = {
    ...progress,
    command: input.command,
    cwd: input.cwd,
    env: environmentWith(input.env),
    collector: DEFAULT_COLLECTOR,
    measures: input.measure && [input.measure],
    output: join(folder, AGENT_RUN_FILE),
    onOutput: (text) => (output = (output + text).slice(-KEPT_OUTPUT_CHARACTERS)),
  };
  try {
    const result = await recordUntil(request, input.stopAfterSeconds);
    const ending = [endingText(result, input), result.problem ?? [], outputText(output)]
      .flat()
      .join('\n');
    if (result.output === undefined) {
      throw new InputError(ending);
    }
    const explanation = await explainRun(result.output, undefined, progress);
    return `Saved ${result.output}\n${ending}\n\n${explanation}`;
  } finally {
    // This succeeds only if no run was saved there.
    await rmdir(folder).catch(() => undefined);
  }
}

async function newRunFolder(parent: string): Promise<string> {
  try {
    await mkdir(parent, { recursive: true, mode: 0o700 });
    return await mkdtemp(join(parent, AGENT_RUN_PREFIX));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(
      `No run can be kept in ${parent} (${code}); start "heatline mcp" with --runs and another folder.`,
    );
  }
}

async function recordUntil(request: RecordingRequest, seconds: number): Promise<RecordingResult> {
  const { signal, onProgress } = request;
  const recording = await startRecording(request);
  const stop = (): void => recording.stop();
  const timer = setTimeout(stop, 1000 * seconds);
  signal?.addEventListener('abort', stop);
  if (signal?.aborted) {
    stop();
  }
  onProgress?.('Recording');
  return recording.result.finally(() => clearTimeout(timer));
}

function endingText({ stopped, exitCode }: RecordingResult, { stopAfterSeconds }: Input): string {
  return stopped
    ? `The program was stopped after ${stopAfterSeconds} s (stopAfterSeconds).`
    : `The program exited with ${exitCode}.`;
}

function outputText(output: string): string[] {
  const lines = output.trim().split(/\r?\n/);
  return output.trim() === ''
    ? []
    : ['The end of its output:', ...lines.map((line) => `  > ${printable(line)}`)];
}
