import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { report, ROOT, scratchFolder } from '../support/cli';
import { IS_WINE, toWindows, WINDOWS_NODE, WINE_ENV } from './wine';

/** No old code page has all of these letters. */
const AWKWARD = 'José Ñ 日本';
export const PATIENT = { timeout: 30_000, interval: 50 };

let installed: string | undefined;

/** One of the built bundles, installed under such a name, as it is in a user's profile. */
export function bundle(name: string) {
  if (!installed || !fs.existsSync(installed)) {
    installed = join(scratchFolder(), AWKWARD);
    fs.cpSync(join(ROOT, 'dist'), installed, { recursive: true });
  }
  return toWindows(join(installed, name));
}

/** Spends its time on line 2 of a file that starts with it. */
export const SPIN = `function spin(ms) {
  for (let i = 0, end = Date.now() + ms; i < ms * 1e5 || Date.now() < end; i++) for (let j = 0; j < 9e4; j++) i++;
}`;

/** Works, then listens until it is ended. It gives up by itself, should a test fail. */
export const SERVER = `${SPIN}
spin(300);
const server = require('net').createServer((socket) => socket.on('error', () => {}).end());
server.listen(0, '127.0.0.1', () => require('fs').writeFileSync('port', String(server.address().port)));
setTimeout(process.exit, 50_000);`;

export interface StartOptions {
  env?: Record<string, string>;
  /** Where the test waits for the standard input and output. */
  port?: number;
}

/** A project's folder with a temporary folder of its own, both with spaces and accents. */
export class Project {
  private readonly root = join(scratchFolder(), AWKWARD);
  readonly folder = join(this.root, 'app');
  readonly temporary = join(this.root, 'Temp');

  constructor(files: Record<string, string>) {
    fs.mkdirSync(this.temporary, { recursive: true });
    fs.mkdirSync(this.folder);
    Object.entries(files).forEach(([name, text]) => this.write(name, text));
  }

  write(name: string, text = '') {
    fs.mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    fs.writeFileSync(join(this.folder, name), text);
  }

  path(name = '') {
    return toWindows(join(this.folder, name));
  }

  has(name: string) {
    return fs.existsSync(join(this.folder, name));
  }

  /** Starts Windows' Node. Under Wine, its standard streams must be files. */
  start(args: string[], { env, port }: StartOptions = {}) {
    const streams = scratchFolder();
    const files = ['out', 'err'].map((name) => join(streams, name));
    const descriptors = files.map((file) => fs.openSync(file, 'a'));
    const own = { TEMP: toWindows(this.temporary), LOCALAPPDATA: toWindows(dirname(this.root)) };
    const job = { args, cwd: this.path(), env: { ...own, ...env }, port, isWine: IS_WINE };
    const parent = [WINDOWS_NODE, toWindows(join(__dirname, 'stand-in-parent.cjs'))];
    const [program, ...rest] = IS_WINE ? ['wine', ...parent] : parent;
    const path = toWindows(dirname(WINDOWS_NODE));
    const child = spawn(program, rest, {
      env: { ...process.env, ...WINE_ENV, WINEPATH: path, JOB: JSON.stringify(job) },
      stdio: ['ignore', ...descriptors],
      detached: IS_WINE,
    });
    descriptors.forEach((descriptor) => fs.closeSync(descriptor));
    const output = () => {
      const [stdout, stderr] = files.map((file) => fs.readFileSync(file, 'utf8'));
      return { stdout, stderr };
    };
    const ended = once(child, 'exit').then(([status]) => ({ status, ...output() }));
    // One that no test waits for may end when its files are gone.
    ended.catch(() => undefined);
    // Wine makes a Ctrl-C of the signal, in each process of the group.
    return { output, ended, pressCtrlC: () => process.kill(-child.pid!, 'SIGINT') };
  }

  heatline(args: string[], options?: StartOptions) {
    return this.start([bundle('cli.js'), ...args], options);
  }

  startRecording(command: string[], flags: string[] = []) {
    return this.heatline(['record', ...flags, '-o', 'run.heatline', '--', ...command]);
  }

  /** Records a command that is expected to succeed into `run.heatline`. */
  async record(command: string[], flags: string[] = []) {
    const result = await this.startRecording(command, flags).ended;
    expect(result.status, result.stderr).toBe(0);
    return result;
  }

  async report(view: string) {
    const result = await this.heatline(['report', 'run.heatline', '--view', view, '--json']).ended;
    expect(result.status, result.stderr).toBe(0);
    return JSON.parse(result.stdout);
  }

  /** The files whose `SPIN` has a good part of its time, on the right line. It is read on the host. */
  async spinners(run = 'run.heatline') {
    const { rows } = await report(join(this.folder, run), 'lines');
    const hot = rows.filter(({ line, selfMs }) => line === 2 && selfMs > 60);
    return hot.map(({ file }) => file.replace(`${this.path()}\\`, '')).sort();
  }

  /** Waits for `SERVER` to listen. */
  async serverListens() {
    await expect.poll(() => this.isServerUp(), PATIENT).toBe(true);
  }

  async serverEnds() {
    await expect.poll(() => this.isServerUp(), PATIENT).toBe(false);
  }

  async isServerUp() {
    const port = this.has('port') && Number(fs.readFileSync(join(this.folder, 'port'), 'utf8'));
    if (!port) {
      return false;
    }
    const socket = connect(port, '127.0.0.1');
    const isUp = await once(socket, 'connect').then(Boolean, () => false);
    socket.destroy();
    return isUp;
  }

  recordingFolders() {
    const names = fs.readdirSync(this.temporary).filter((name) => name.includes('-recording-'));
    return names.map((name) => join(this.temporary, name));
  }
}

export function packageWith(scripts: Record<string, string>) {
  return { 'package.json': JSON.stringify({ scripts }), '.npmrc': 'update-notifier=false' };
}
