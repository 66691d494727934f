/** Commands that repeat a launch. */
import * as vscode from 'vscode';
import { BEST_LAUNCHER } from '../../catalog/launchers';
import { MEASURE_NAMES } from '../../catalog/measures';
import { DEBUG_TYPE } from '../../protocol/debug';
import type { RunRef } from '../../protocol/runs';
import type { Launch, RunEntry } from '../runs/run-entry';
import { RunNode } from '../runs/run-nodes';
import type { RunStore } from '../runs/run-store';
import type { Services } from '../services';
import { withCollector } from './collectors';
import type { Commands } from '../commands';
import { launchDefaults } from './configuration-provider';
import { repeatField } from './launch-fields';
import { isSameLaunch, launchAgain } from './launcher';
import { withMeasure } from './measures';
import { checkTrust } from '../messages';
import type { Recordings } from './recordings';

const SUGGESTED_RUNS = 5;
const NOTHING_YET = 'Nothing has been profiled here yet; start with Profile Current File.';

export function againCommands(
  store: RunStore,
  recordings: Recordings,
  { engine, display }: Services,
): Commands {
  /** A server that still runs would keep its port from the new one. */
  async function repeat(...[launch, ...rest]: Parameters<typeof launchAgain>): Promise<void> {
    await recordings.finish(launch);
    await launchAgain(launch, ...rest);
  }

  function lastLaunch(): Launch {
    if (!recordings.lastLaunch) {
      throw new Error(NOTHING_YET);
    }
    return recordings.lastLaunch;
  }

  async function profileSeveralTimes(): Promise<void> {
    const launch = lastLaunch();
    if (launch.configuration.request === 'attach') {
      throw new Error('A process that was attached to cannot be run again; launch it instead.');
    }
    const choice = await repeatField.edit({ repeat: SUGGESTED_RUNS });
    if (choice) {
      await repeat(launch, choice);
    }
  }

  async function profileAgainAndCompare(): Promise<void> {
    await store.loaded;
    if (!store.baseline && recordings.lastLaunch) {
      await recordings.finish(recordings.lastLaunch);
    }
    const base = store.baseline ?? latestSoundRun(store.entries);
    if (!base) {
      throw new Error(NOTHING_YET);
    }
    if (!base.launch) {
      throw new Error(`${base.title} was not launched here, so use Compare Runs… with it instead.`);
    }
    await repeat(base.launch, {}, base);
  }

  async function profileAgainPrecisely(subject: unknown): Promise<void> {
    const shown = display.shown?.kind === 'run' ? display.shown.run : undefined;
    const run = isRunRef(subject) ? subject : shown;
    const launch = run ? (store.entryOf(run)?.launch ?? (await launchIn(run))) : lastLaunch();
    if (launch?.configuration.request === 'attach') {
      throw new Error('The precise collector must start the program itself, so launch it instead.');
    }
    if (launch) {
      await repeat(launch, withCollector(BEST_LAUNCHER));
    }
  }

  /** For an offer in a report. */
  async function measureAgain(run: unknown, name: unknown): Promise<void> {
    const measure = MEASURE_NAMES.find((known) => known === name);
    const launch = isRunRef(run) && (store.entryOf(run)?.launch ?? (await launchIn(run)));
    if (launch && measure) {
      const { collector } = { ...launchDefaults(undefined), ...launch.configuration };
      await repeat(launch, withMeasure(measure, { collector }));
    }
  }

  /** A run from a file can name any command, so the user sees it first. */
  async function launchIn(run: RunRef): Promise<Launch | undefined> {
    const { command, cwd } = (await engine.open(run)).run;
    if (!command?.length) {
      throw new Error(`${run.title} does not say which command it recorded; launch that yourself.`);
    }
    const question = { modal: true, detail: `${command.join(' ')}\n\nin ${cwd}` };
    if (
      !checkTrust() ||
      !(await vscode.window.showWarningMessage('Run this command?', question, 'Run'))
    ) {
      return undefined;
    }
    const [runtimeExecutable, ...runtimeArgs] = command;
    const attributes = { request: 'launch', name: run.title, runtimeExecutable, runtimeArgs, cwd };
    return { configuration: { type: DEBUG_TYPE, ...attributes } };
  }

  return {
    profileAgain: async () => repeat(lastLaunch()),
    profileSeveralTimes,
    profileAgainAndCompare,
    profileAgainPrecisely,
    measureAgain,
    profileRunAgain: async (node) => {
      if (node instanceof RunNode && node.entry.launch) {
        await repeat(node.entry.launch);
      }
    },
  };
}

/** The newest run, or the last before it of the same launch that did not fail. */
function latestSoundRun(entries: RunEntry[]): RunEntry | undefined {
  const latest = entries.find(({ launch }) => launch);
  const isSound = ({ launch, failedWith }: RunEntry): boolean =>
    Boolean(launch && latest?.launch && isSameLaunch(launch, latest.launch)) && !failedWith;
  return entries.find(isSound) ?? latest;
}

function isRunRef(value: unknown): value is RunRef {
  return typeof value === 'object' && value !== null && 'paths' in value;
}
