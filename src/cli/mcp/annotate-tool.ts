import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import * as z from 'zod';
import { InputError, type LineRow, type Progress } from '../../engine/engine';
import { annotatedSource } from '../../presentation/listing-text';
import { annotationOf, findScript } from '../annotation';
import { open } from '../options';
import { answering, ONLY_READS, pageWithCautions, RUN_INPUTS } from './tool';

const INPUT = z.object({
  ...RUN_INPUTS,
  file: z.string().describe('A path, or just the end of one.'),
  fromLine: z.int().min(1).optional().describe('Default: the page is around the costliest line.'),
  lineCount: z.int().min(1).max(200).default(40),
});

export function addAnnotateTool(server: McpServer): void {
  server.registerTool(
    'annotate',
    {
      title: 'Annotate a file',
      description: 'A page of a source file, as it ran, with the figures beside each line.',
      inputSchema: INPUT,
      annotations: ONLY_READS,
    },
    answering(annotate),
  );
}

async function annotate(input: z.infer<typeof INPUT>, progress: Progress): Promise<string> {
  const { metric, file, lineCount } = input;
  const run = await open([input.run], {}, progress);
  const script = await findScript(run, file, { metric });
  const { title, lines, heat, notes } = annotationOf(run, script, { metric });
  const centred = costliestLine(heat.lines) - Math.floor(lineCount / 2);
  const first = input.fromLine ?? Math.max(1, Math.min(centred, lines.length - lineCount + 1));
  if (first > lines.length) {
    throw new InputError(`${title} has ${lines.length} lines; give a fromLine up to that.`);
  }
  const page = lines.slice(first - 1, first - 1 + lineCount);
  const range = `lines ${first} to ${first + page.length - 1} of ${lines.length}`;
  return pageWithCautions(annotatedSource(`${title}, ${range}`, page, heat, first), notes);
}

function costliestLine(rows: LineRow[]): number {
  const valueOf = ({ cost, self }: LineRow): number => (cost ?? self).value;
  return rows.toSorted((a, b) => valueOf(b) - valueOf(a)).at(0)?.line ?? 1;
}
