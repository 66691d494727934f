import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { Progress } from '../../engine/engine';
import { explanationOf } from '../explain/explanation';
import { explanationText } from '../explain/explanation-text';
import { open } from '../options';
import { answering, ONLY_READS, RUN_INPUTS } from './tool';

export function addExplainTool(server: McpServer): void {
  server.registerTool(
    'explain',
    {
      title: 'Explain a run',
      description:
        "In under 4 kB: what a run spent, the user's costliest lines with their source, findings with their evidence, what is doubtful, and the next step.",
      inputSchema: RUN_INPUTS,
      annotations: ONLY_READS,
    },
    answering(({ run, metric }, progress) => explainRun(run, metric, progress)),
  );
}

export async function explainRun(
  path: string,
  metric: string | undefined,
  progress: Progress,
): Promise<string> {
  const run = await open([path], {}, progress);
  return explanationText(explanationOf(run, [path], { metric }));
}
