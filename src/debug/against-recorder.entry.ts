// Forked by the extension. Records a launch in the working tree and in another version, in turns.
import { join } from 'node:path';
import { compareAgainst } from '../against/against';
import { surveyRepository } from '../against/git';
import { DEFAULT_BUDGET, MissingFileError, MOST_ROUNDS } from '../against/request';
import type { AgainstJob, AgainstNews, AgainstOrder } from '../protocol/against';
import { DEFAULT_COLLECTOR, runFileName, type LaunchAttributes } from '../protocol/debug';
import { STOP_SIGNALS } from '../record/processes/stop-signals';
import { parseAttributes } from './attributes';
import { planLaunch } from './launch-plan';

const cancellation = new AbortController();

/** With the editor gone there is no one to tell, but still a clean-up to finish. */
function tell(news: AgainstNews): Promise<void> {
  return new Promise((resolve) => process.send?.(news, () => resolve()));
}

async function compare({ configuration, folders, ...job }: AgainstJob): Promise<AgainstNews> {
  const attributes = parseAttributes('launch', configuration) as LaunchAttributes;
  const { name, collector = DEFAULT_COLLECTOR, interval, events, keepAllTiers } = attributes;
  const { vtunePath, vtuneAnalysis } = attributes;
  const options = {
    intervalMicroseconds: interval,
    events,
    keepAllTiers,
    vtunePath,
    vtuneAnalysis,
  };
  const { runs = DEFAULT_BUDGET.runs, seconds = DEFAULT_BUDGET.seconds } = job.budget;
  if (![runs, seconds].every((limit) => Number.isInteger(limit) && limit > 0)) {
    throw new Error('Set heatline.compare.maxRuns and maxSeconds to whole numbers above 0.');
  }
  const { baselineName, rounds, earlierRounds, ending } = await compareAgainst({
    ...job,
    ...planLaunch(attributes),
    names: {
      prepare: 'the setting heatline.compare.prepare',
      share: 'the setting heatline.compare.share',
    },
    budget: { runs: Math.min(runs, MOST_ROUNDS), seconds },
    title: name,
    recording: { collector, measures: attributes.measure, options },
    keep: (side, round) => join(folders[side], runFileName(round)),
    signal: cancellation.signal,
    onProgress: (message, fraction) => void tell({ kind: 'progress', message, fraction }),
    onOutput: (text) => void tell({ kind: 'output', text }),
  });
  return { kind: 'ended', outcome: { baselineName, rounds, earlierRounds, ending } };
}

async function survey(folder: string): Promise<AgainstNews> {
  return { kind: 'surveyed', repository: await surveyRepository(folder) };
}

function failure(error: unknown): AgainstNews {
  const problem = error instanceof Error ? error.message : String(error);
  const missingFile = error instanceof MissingFileError ? error.file : undefined;
  return { kind: 'failed', problem, missingFile };
}

async function obey(order: AgainstOrder): Promise<void> {
  if (order.kind === 'cancel') {
    cancellation.abort();
    return;
  }
  const answer = order.kind === 'survey' ? survey(order.folder) : compare(order.job);
  await tell(await answer.catch(failure));
  if (process.connected) {
    process.disconnect();
  }
}

process.on('message', (order: AgainstOrder) => void obey(order));
for (const event of ['disconnect', ...STOP_SIGNALS]) {
  process.on(event, () => cancellation.abort());
}
