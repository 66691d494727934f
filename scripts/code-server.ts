import spawn from 'cross-spawn';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { isolatedCommand, type Editor } from './editor';

const FLAGS = [
  ...['--bind-addr', '127.0.0.1:0'],
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-getting-started-override',
  '--ignore-last-opened',
];
const ENDINGS = ['exit', 'SIGINT', 'SIGTERM', 'SIGHUP'];
const LISTENING = /HTTP server listening on (http:\S+)/;

export interface CodeServer {
  /** Ends in a slash. */
  url: string;
  /** Also ends the extension hosts and terminals that it started. */
  stop(): Promise<void>;
}

/** Serves the workbench on a free port of this machine alone. */
export async function startCodeServer(
  editor: Editor,
  home: string,
  flags: string[],
  env: NodeJS.ProcessEnv,
): Promise<CodeServer> {
  const [program, ...args] = isolatedCommand(editor, home);
  const child = spawn(program, [...args, ...FLAGS, ...flags], {
    // These would override the address, or hand the folder to an editor that is already open.
    env: { ...env, PORT: undefined, CODE_SERVER_HOST: undefined, VSCODE_IPC_HOOK_CLI: undefined },
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
  const exited = once(child, 'exit');

  function killGroup(): void {
    if (child.pid !== undefined && child.exitCode === null && child.signalCode === null) {
      process.kill(-child.pid, 'SIGKILL');
    }
  }
  async function stop(): Promise<void> {
    ENDINGS.forEach((ending) => process.off(ending, killGroup));
    killGroup();
    await exited;
  }
  // In a process group of its own, it would outlive this process and its terminal.
  ENDINGS.forEach((ending) => process.once(ending, killGroup));

  const log: string[] = [];
  for await (const line of child.stdout ? createInterface(child.stdout) : []) {
    const match = LISTENING.exec(line);
    if (match) {
      child.stdout?.resume();
      return { url: match[1], stop };
    }
    log.push(line);
  }
  throw new Error(`code-server did not start.\n${log.join('\n')}`);
}
