import * as vscode from 'vscode';
import type { MeasureName } from '../../catalog/measures';
import type { AttachAttributes } from '../../protocol/debug';
import { inputStep, pickStep } from '../prompts';
import { runCli } from './cli';
import { whyNotInRange } from './launch-fields';
import { measuresText, pickMeasure } from './measures';
import { plainLabel } from '../messages';

const TITLE = 'Attach to Node Process';

/** A row of `heatline attach --list --json`. */
interface NodeProcess {
  pid: number;
  commandLine: string;
}

interface ProcessItem extends vscode.QuickPickItem {
  nodeProcess?: NodeProcess;
}

type AttachTarget = Pick<AttachAttributes, 'name' | 'processId' | 'port' | 'measure'>;

/** The last row changes what is measured, and leads back to the list. */
export async function pickAttachTarget(measure?: MeasureName[]): Promise<AttachTarget | undefined> {
  const measureItem: ProcessItem = {
    label: '$(symbol-ruler) Measure…',
    description: measuresText(measure),
  };
  const items = listItems().then((processes) => [...processes, measureItem]);
  const item = await pickStep(items, {
    title: TITLE,
    placeHolder:
      'The process gets SIGUSR1 and goes on running. If it handles that signal itself, attach by port',
    matchOnDescription: true,
    matchOnDetail: true,
  });
  if (!item) {
    return undefined;
  }
  if (item === measureItem) {
    const picked = await pickMeasure('attach');
    return pickAttachTarget(picked ? [picked] : measure);
  }
  const target = await (item.nodeProcess ? confirm(item.nodeProcess) : askForPort());
  return target && measure ? { ...target, measure } : target;
}

async function listItems(): Promise<ProcessItem[]> {
  const processes = JSON.parse(await runCli('attach', '--list', '--json')) as NodeProcess[];
  // The editor's own processes are Node too, and are hardly ever the ones that are meant.
  const isEditor = ({ commandLine }: NodeProcess): boolean =>
    commandLine.includes(vscode.env.appRoot) || commandLine.includes(__dirname);
  const items = processes
    .filter((nodeProcess) => !isEditor(nodeProcess))
    .map((nodeProcess) => ({
      label: plainLabel(nameOf(nodeProcess)),
      description: `process ${nodeProcess.pid}`,
      detail: plainLabel(nodeProcess.commandLine),
      nodeProcess,
    }));
  const byPort = { label: '$(plug) Inspector Port…', detail: 'A process started with --inspect' };
  return [...items, { ...byPort, alwaysShow: true }];
}

function nameOf({ commandLine }: NodeProcess): string {
  return /[^\s\\/"=]+\.[cm]?[jt]sx?(?=$|[\s"])/.exec(commandLine)?.[0] ?? 'node';
}

async function confirm(nodeProcess: NodeProcess): Promise<AttachTarget | undefined> {
  const { pid, commandLine } = nodeProcess;
  const effect =
    'This opens its inspector port. While that is open, any program on this machine can run code in the process.';
  const answer = await vscode.window.showWarningMessage(
    `Attach to process ${pid}?`,
    { modal: true, detail: `${commandLine}\n\n${effect}` },
    'Attach',
  );
  return answer && { name: `${nameOf(nodeProcess)} (process ${pid})`, processId: pid };
}

async function askForPort(): Promise<AttachTarget | undefined> {
  const text = await inputStep({
    title: TITLE,
    prompt: 'The port that the inspector listens on',
    value: '9229',
    validateInput: (text) => whyNotInRange('port', text),
  });
  return text ? { name: `Port ${Number(text)}`, port: Number(text) } : undefined;
}
