import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { basename, resolve } from 'node:path';
import * as z from 'zod';
import { compareAgainst } from '../../against/against';
import { DEFAULT_BUDGET, MOST_ROUNDS } from '../../against/request';
import type { Progress } from '../../engine/engine';
import { DEFAULT_COLLECTOR } from '../../protocol/debug';
import { endingNote } from '../compare-against';
import { comparisonTable } from '../comparison-text';
import {
  answering,
  COMMAND_INPUTS,
  environmentWith,
  pageWithCautions,
  RUNS_A_COMMAND,
} from './tool';

const INPUT = z.object({
  ...COMMAND_INPUTS,
  against: z.string().default('HEAD').describe('A git revision, or the folder of another version.'),
  prepare: z
    .string()
    .optional()
    .describe('A shell command that builds a side, such as: npm run build.'),
  share: z
    .array(z.string())
    .optional()
    .describe(
      'Files that both sides get from the working tree, such as a benchmark that is not committed yet.',
    ),
  table: z.enum(['functions', 'lines', 'files']).default('functions'),
  limit: z.int().min(1).max(50).default(10).describe('How many of the changed rows to give.'),
  maxRuns: z.int().min(2).max(MOST_ROUNDS).default(DEFAULT_BUDGET.runs).describe('Of each side.'),
  maxSeconds: z.int().min(1).max(3600).default(DEFAULT_BUDGET.seconds),
});

export function addCompareTool(server: McpServer): void {
  server.registerTool(
    'compare',
    {
      title: 'Compare the working tree with a commit',
      description:
        'RUNS A COMMAND on this machine many times: in copies of the working tree and of a commit, in turns, until it can say whether the change helped. The command must end by itself. It may answer that it cannot tell.',
      inputSchema: INPUT,
      annotations: RUNS_A_COMMAND,
    },
    answering(compare),
  );
}

async function compare(input: z.infer<typeof INPUT>, progress: Progress): Promise<string> {
  const { command, against, prepare, share, measure, table, limit } = input;
  const budget = { runs: input.maxRuns, seconds: input.maxSeconds };
  const result = await compareAgainst({
    ...progress,
    command,
    cwd: resolve(input.cwd),
    env: environmentWith(input.env),
    against,
    prepare,
    share,
    names: { prepare: '"prepare"', share: '"share"' },
    title: [basename(command[0]), ...command.slice(1)].join(' '),
    recording: { collector: DEFAULT_COLLECTOR, measures: measure && [measure] },
    comparison: {},
    budget,
  });
  const page = result.comparison.view('table', {}, { table, limit, changedOnly: true });
  const ending = endingNote(result, budget, { runs: 'maxRuns', seconds: 'maxSeconds' });
  const { warnings, notes } = page.summary;
  return pageWithCautions(`${comparisonTable(page)}\n\n${ending}`, [...warnings, ...notes]);
}
