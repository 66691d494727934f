/** What the tools share: their common inputs, and the way that they answer. */
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type {
  CallToolResult,
  ServerNotification,
  ServerRequest,
  ToolAnnotations,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { MEASURE_NAMES, MEASURES } from '../../catalog/measures';
import { InputError, type Progress } from '../../engine/engine';
import { printable } from '../../presentation/listing-text';
import { clipped } from '../output';
import { withCapitalDrive } from '../../record/command/drive-letter';
import { spellingIn } from '../../record/command/environment';

const HEARTBEAT_MS = 1000;
const LONGEST_LINE = 400;
const MOST_CAUTIONS = 12;

export const ONLY_READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
/** The command is the caller's, and can do anything. */
export const RUNS_A_COMMAND: ToolAnnotations = {
  readOnlyHint: false,
  destructiveHint: true,
  idempotentHint: false,
  openWorldHint: true,
};

export const RUN_INPUTS = {
  run: z.string().describe('The path of a run, or of a profile such as a .cpuprofile.'),
  metric: z.string().optional().describe("One of the run's metrics. Default: its first."),
};

const measureList = MEASURE_NAMES.map((name) => `${name}: ${MEASURES[name].description}`);

export const COMMAND_INPUTS = {
  command: z
    .array(z.string())
    .min(1)
    .describe(
      'The program and its arguments, such as ["node", "app.js"] or ["npm", "test"]. No shell is used.',
    ),
  cwd: z
    .string()
    .overwrite(withCapitalDrive)
    .default('.')
    .describe("The working folder. Default: the server's."),
  env: z.record(z.string(), z.string()).optional().describe('Variables to add to the environment.'),
  measure: z
    .enum(MEASURE_NAMES)
    .optional()
    .describe(`Default: time. ${measureList.join(' ')}`),
};

export function environmentWith(added: Record<string, string> | undefined): NodeJS.ProcessEnv {
  const env = { ...process.env };
  for (const [name, value] of Object.entries(added ?? {})) {
    env[spellingIn(env, name)] = value;
  }
  // That is how the editor's own executable runs this process. The program never asked for it.
  delete env.ELECTRON_RUN_AS_NODE;
  return env;
}

type Call = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** Reports the latest step every second, which also keeps a client from giving up on the call. */
export function answering<Input>(
  work: (input: Input, progress: Required<Progress>) => Promise<string>,
): (input: Input, call: Call) => Promise<CallToolResult> {
  return async (input, call) => {
    const progressToken = call._meta?.progressToken;
    const state = { progress: 0, message: 'Working' };
    const heartbeat = setInterval(() => {
      state.progress++;
      if (progressToken !== undefined) {
        const params = { progressToken, ...state };
        call.sendNotification({ method: 'notifications/progress', params }).catch(() => undefined);
      }
    }, HEARTBEAT_MS);
    try {
      const onProgress = (message: string): void => void (state.message = message);
      return {
        content: [{ type: 'text', text: await work(input, { signal: call.signal, onProgress }) }],
      };
    } catch (error) {
      return { isError: true, content: [{ type: 'text', text: failureText(error) }] };
    } finally {
      clearInterval(heartbeat);
    }
  };
}

function failureText(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return error instanceof InputError ? message : `Heatline itself failed (${message}).`;
}

/** A page of rows stays small even if a row is a minified file, and ends in the run's cautions. */
export function pageWithCautions(page: string, cautions: string[]): string {
  const distinct = [...new Set(cautions)];
  const unsaid = distinct.length - MOST_CAUTIONS;
  const lines = [
    ...page.split('\n'),
    ...(distinct.length > 0 ? ['', 'Unknown or doubtful:'] : []),
    ...distinct.slice(0, MOST_CAUTIONS).map((caution) => `  - ${printable(caution)}`),
    ...(unsaid > 0 ? [`  - … and ${unsaid} more, which "heatline report" gives.`] : []),
  ];
  return lines.map((line) => clipped(line, LONGEST_LINE)).join('\n');
}
