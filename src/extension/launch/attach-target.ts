import * as vscode from 'vscode';
import type { AttachAttributes } from '../../protocol/debug';
import { runCli } from './cli';
import { whyNotInRange } from './launch-fields';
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

type AttachTarget = Pick<AttachAttributes, 'name' | 'processId' | 'port'>;

export async function pickAttachTarget(): Promise<AttachTarget | undefined> {
  const item = await vscode.window.showQuickPick(listItems(), {
    title: TITLE,
    placeHolder: 'The process goes on running when you stop recording',
    matchOnDescription: true,
    matchOnDetail: true,
  });
  if (!item) {
    return undefined;
  }
  return item.nodeProcess ? confirm(item.nodeProcess) : askForPort();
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
  const text = await vscode.window.showInputBox({
    title: TITLE,
    prompt: 'The port that the inspector listens on',
    value: '9229',
    validateInput: (text) => whyNotInRange('port', text),
  });
  return text ? { name: `Port ${Number(text)}`, port: Number(text) } : undefined;
}
