import type { VNode } from 'preact';
import { countText } from '../../../presentation/figure-text';
import type { Basis, Overview } from '../../../protocol/views';
import { Message } from '../../controls/notices';
import { Facts } from '../../controls/tooltip';
import { useRun } from '../run-context';

/** How the run was made. A profile from another tool knows little of it. */
export function RunFacts({ basis }: { basis?: Basis }): VNode {
  const { run: files, overview } = useRun();
  const { run } = overview;
  const facts = {
    Command: run.command?.map(quoted).join(' '),
    Folder: run.cwd,
    'Node.js': [nodeVersionsText(overview), run.platform].filter(Boolean).join(' on '),
    Flags: run.nodeFlags?.join(' '),
    Started: run.startedAt && new Date(run.startedAt).toLocaleString(),
    'Exit code': run.exitCode?.toString(),
    Collector: run.collector,
    'Why not precise': run.fallbackReason && <Message>{run.fallbackReason}</Message>,
    'Turned off':
      run.tiersTurnedOff?.length && `${run.tiersTurnedOff.join(' and ')}, to get exact lines`,
    Interval:
      basis?.metric.reads !== 'memory' &&
      run.intervalMicroseconds &&
      `${countText(run.intervalMicroseconds)} µs`,
    Samples: basis && samplesText(basis),
    'Result folder': run.resultFolder,
    File: run.origin === 'imported' && files.paths.join(', '),
  };
  return <Facts facts={Object.entries(facts).filter(([, value]) => value)} />;
}

/** Where processes differ, each version names those that it ran. */
function nodeVersionsText({ run, threads }: Overview): string | undefined {
  const versions = [...new Set(threads.flatMap(({ nodeVersion }) => nodeVersion ?? []))];
  if (versions.length <= 1) {
    return versions.at(0) ?? run.nodeVersion;
  }
  const withProcesses = versions.map((version) => {
    const ofVersion = threads.filter(({ nodeVersion }) => nodeVersion === version);
    const processes = new Set(ofVersion.map(({ process, name }) => process ?? name));
    return `${version} (${[...processes].join(', ')})`;
  });
  return withProcesses.join(', ');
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
