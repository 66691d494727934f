import type { VNode } from 'preact';
import { countText } from '../../../protocol/figure-text';
import type { Basis } from '../../../protocol/views';
import { Facts } from '../../controls/tooltip';
import { useRun } from '../run-context';

/** How the run was made. A profile from another tool knows little of it. */
export function RunFacts({ basis }: { basis: Basis }): VNode {
  const { run: files, overview } = useRun();
  const { run } = overview;
  const facts = {
    Command: run.command?.map(quoted).join(' '),
    Folder: run.cwd,
    'Node.js': [run.nodeVersion, run.platform].filter(Boolean).join(' on '),
    Flags: run.nodeFlags?.join(' '),
    Started: run.startedAt && new Date(run.startedAt).toLocaleString(),
    'Exit code': run.exitCode?.toString(),
    Collector: run.collector,
    Interval: run.intervalMicroseconds && `${countText(run.intervalMicroseconds)} µs`,
    Samples: samplesText(basis),
    'Result folder': run.resultFolder,
    File: run.collector === undefined && files.paths.join(', '),
  };
  return <Facts facts={Object.entries(facts).filter(([, value]) => value)} />;
}

function quoted(word: string): string {
  return /[\s"]/.test(word) ? JSON.stringify(word) : word;
}

function samplesText({ totalSamples, idleSamples }: Basis): string | undefined {
  if (totalSamples === null) {
    return undefined;
  }
  const idle = idleSamples ? `, of which ${countText(idleSamples)} idle` : '';
  return countText(totalSamples) + idle;
}
