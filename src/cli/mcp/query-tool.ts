import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import * as z from 'zod';
import type { Progress } from '../../engine/engine';
import { FIGURE_NAMES } from '../../presentation/shown-figure';
import { open } from '../options';
import { notesOf, TABLE_TRIM_PERCENT, tableText, totalsText } from '../report-text';
import { checkViewOptions, REPORT_VIEWS, type ReportViewName } from '../report-views';
import { answering, ONLY_READS, pageWithCautions, RUN_INPUTS } from './tool';

const INPUT = z.object({
  ...RUN_INPUTS,
  view: z.enum(Object.keys(REPORT_VIEWS) as ReportViewName[]),
  function: z.string().optional().describe('For callers and callees: the name of the function.'),
  filter: z
    .string()
    .optional()
    .describe(
      'Such as: name ~ "parse" and self > 5%. Fields: name, file, package, category, thread, cost, self, total.',
    ),
  sort: z.enum(FIGURE_NAMES).optional(),
  fromMs: z
    .number()
    .min(0)
    .optional()
    .describe('The start of a time range, from the start of the run.'),
  toMs: z.number().min(0).optional(),
  offset: z.int().min(0).default(0).describe('How many rows to skip.'),
  limit: z.int().min(1).max(100).default(15),
});

export function addQueryTool(server: McpServer): void {
  server.registerTool(
    'query',
    {
      title: 'Query a view of a run',
      description:
        "A page of one of a run's tables or call trees. Cost charges each sample to the innermost line of the user's own code; self is what was running; total includes all callees.",
      inputSchema: INPUT,
      annotations: ONLY_READS,
    },
    answering(query),
  );
}

async function query(input: z.infer<typeof INPUT>, progress: Progress): Promise<string> {
  const { view, metric, filter, fromMs, toMs, offset, limit } = input;
  checkViewOptions(input);
  const run = await open([input.run], {}, progress);
  const { warnings } = run.view('overview', {}, {});
  const request = {
    run,
    selection: { metric, filter, fromMs, toMs },
    limit: offset + limit,
    sortBy: input.sort,
    functionName: input.function,
    trimPercent: TABLE_TRIM_PERCENT,
  };
  return new Promise((resolve) => {
    REPORT_VIEWS[view](request, (printable) => {
      const { basis, rows, rowCount } = printable.page;
      const page = { basis, rows: rows.slice(offset), rowCount: rowCount - offset };
      const table = tableText({ ...printable, page }, `offset ${offset + limit} gives the next`);
      const cautions = [...warnings, ...notesOf(printable)];
      resolve(pageWithCautions(`${totalsText(basis)}\n\n${table}`, cautions));
    });
  });
}
