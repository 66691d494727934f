import * as vscode from 'vscode';
import { COLLECTOR_NAMES, describeCollector, takesOption } from '../../catalog/launchers';
import { whyImpossible } from '../../catalog/measures';
import type { CollectorName, LaunchAttributes } from '../../protocol/debug';
import { inputStep, pickStep, STAYS_OPEN } from '../prompts';

const EVENTS = {
  'cpu-clock': 'time on a processor',
  cycles: 'needs hardware counters',
  'cache-misses': 'needs hardware counters',
  'branch-misses': 'needs hardware counters',
  'page-faults': 'first touches of memory',
};

const ANALYSES = {
  hotspots: 'time, by software sampling',
  'hotspots-hw': 'time and stacks; needs hardware counters',
  'uarch-exploration': 'needs hardware counters',
  'memory-access': 'needs hardware counters',
};

type CollectorChoice = Pick<LaunchAttributes, 'collector' | 'events' | 'vtuneAnalysis'>;

/** Also drops the options that belong to another collector. */
export function withCollector(collector: CollectorName): CollectorChoice {
  return { collector, events: undefined, vtuneAnalysis: undefined };
}

/** Asks for a collector, and then for what it should sample if that is open. */
export async function pickCollector(
  now: Partial<LaunchAttributes> = {},
): Promise<CollectorChoice | undefined> {
  const items = COLLECTOR_NAMES.filter((name) => !whyImpossible(name, now.measure)).map(
    (label) => ({ label, detail: describeCollector(label) }),
  );
  const item = await pickStep(items, {
    title: 'Collector',
    placeHolder: 'How should samples be taken?',
  });
  if (!item) {
    return undefined;
  }
  const choice = withCollector(item.label);
  if (takesOption(item.label, 'events')) {
    const events = await pickEvents(now.events ?? ['cpu-clock']);
    return events && { ...choice, events };
  }
  if (takesOption(item.label, 'vtuneAnalysis')) {
    const analysis = await pickStep(itemsOf(ANALYSES), {
      title: 'VTune Analysis',
    });
    return analysis && { ...choice, vtuneAnalysis: analysis.label };
  }
  return choice;
}

async function pickEvents(chosen: string[]): Promise<string[] | undefined> {
  const ownEvents = Object.fromEntries(chosen.map((name) => [name, '']));
  const other = { label: 'Other…', description: 'any that "perf list" names' };
  const items = itemsOf({ ...EVENTS, ...ownEvents, ...EVENTS }).map((item) => ({
    ...item,
    picked: chosen.includes(item.label),
  }));
  const picked = await vscode.window.showQuickPick([...items, other], {
    title: 'perf Events',
    placeHolder: 'Each event becomes a metric',
    canPickMany: true,
    ...STAYS_OPEN,
  });
  if (!picked?.includes(other)) {
    return picked?.map(({ label }) => label);
  }
  const typed = await inputStep({
    title: 'perf Events',
    prompt: 'Event names, with spaces between them',
    value: picked.flatMap((item) => (item === other ? [] : `${item.label} `)).join(''),
  });
  return typed?.split(/\s+/).filter(Boolean);
}

function itemsOf(descriptions: Record<string, string>): vscode.QuickPickItem[] {
  return Object.entries(descriptions).map(([label, description]) => ({ label, description }));
}
