import { DebugClient } from '@vscode/debugadapter-testsupport';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bundle, packageWith, PATIENT, Project, SERVER, SPIN } from './support';
import { canRunWindowsNode, toWindows, WINDOWS_NODE } from './wine';

const RUN = 'runs/1.heatline';

/** Speaks to the debug adapter as the editor does, and ends it as the editor does. */
class Editor extends DebugClient {
  static async of(project: Project, env?: Record<string, string>) {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    project.start([bundle('debug-adapter.js'), project.path('runs')], { port, env });
    const [socket] = await once(server, 'connection');
    server.close();
    const editor = new Editor(socket);
    await editor.initializeRequest({
      adapterID: 'heatline',
      pathFormat: 'path',
      supportsRunInTerminalRequest: true,
    });
    return editor;
  }

  printed = '';
  readonly outcome = once(this, 'heatlineEnded').then(([{ body }]) => body);

  private constructor(private readonly socket: Socket) {
    super('node', '', 'heatline');
    this.connect(socket, socket);
    this.on('output', ({ body }) => (this.printed += body.output));
    socket.on('error', () => undefined);
    onTestFinished(() => this.endAdapter());
  }

  /** The client has no way to hear a request of the adapter's, so this takes over its messages. */
  nextRequest() {
    return new Promise<{ command: string; arguments: object }>((resolve) => {
      const dispatch = (text: string) =>
        JSON.parse(text).type === 'request' && resolve(JSON.parse(text));
      Object.assign(this, { dispatch });
    });
  }

  endAdapter() {
    this.socket.destroy();
  }
}

const inLowerCase = (path: string) => path[0].toLowerCase() + path.slice(1);

describe.skipIf(!canRunWindowsNode())('the debug adapter on Windows', () => {
  test.each(['auto', 'precise'])(
    'Stop ends all of an npm script and nothing else, and saves the %s run',
    async (collector) => {
      const stranger = new Project({
        'server.js': `${SERVER}\nserver.on('connection', () => require('fs').existsSync('end') && process.exit());`,
      });
      stranger.start(['server.js']);
      const project = new Project({
        ...packageWith({ start: 'node server.js' }),
        'server.js': `${SERVER}\nconsole.log(process.cwd(), process.env.ELECTRON_RUN_AS_NODE);`,
      });
      const editor = await Editor.of(project);
      await editor.send('launch', { script: 'start', cwd: inLowerCase(project.path()), collector });
      await project.serverListens();
      await stranger.serverListens();
      await editor.send('heatlineStop');

      expect(await editor.outcome).toMatchObject({ stopped: true });
      expect(await project.isServerUp()).toBe(false);
      stranger.write('end');
      expect(await stranger.isServerUp()).toBe(true);
      expect(editor.printed).toContain(`${project.path()} undefined`);
      expect(await project.spinners(RUN)).toEqual(['server.js']);
    },
  );

  test('the run is saved although the editor kills the adapter and its children', async () => {
    const project = new Project({ 'server.js': SERVER });
    const editor = await Editor.of(project);
    await editor.send('launch', { program: 'server.js', cwd: project.path() });
    await project.serverListens();
    editor.endAdapter();

    await expect.poll(() => project.has(RUN), PATIENT).toBe(true);
    expect(await project.isServerUp()).toBe(false);
    expect(await project.spinners(RUN)).toEqual(['server.js']);
  });

  test('one test is run alone, from a path as the editor spells it', async () => {
    const project = new Project({
      'a.test.js': `${SPIN}
        const { test } = require('node:test');
        test('sums (a)', () => spin(200));
        test('other', () => require('fs').writeFileSync('other-ran', ''));`,
    });
    const pattern = '^sums \\(a\\)$';
    const choice = { runner: 'node:test', isSuite: false, pattern, entryPattern: pattern };
    const editor = await Editor.of(project);
    await editor.send('launch', {
      program: inLowerCase(project.path('a.test.js')),
      cwd: inLowerCase(project.path()),
      test: { ...choice, parentPatterns: [], hasNamesake: false },
    });

    expect(await editor.outcome).toMatchObject({ exitCode: 0 });
    expect(project.has('other-ran')).toBe(false);
    expect(await project.spinners(RUN)).toEqual(['a.test.js']);
  });

  describe('with no node on the PATH, a launch in the terminal', () => {
    const env = { PATH: 'C:\\windows\\system32' };
    const launch = { program: 'main.js', console: 'integratedTerminal' };

    test('says so at once', async () => {
      const editor = await Editor.of(new Project({}), env);
      await expect(editor.send('launch', launch)).rejects.toThrow("not on the editor's PATH");
      expect(await editor.outcome).toMatchObject({ code: 'unusable-node' });
    });

    test('takes the chosen Node, and sets no variable for PowerShell to keep', async () => {
      const editor = await Editor.of(new Project({}), env);
      const asked = editor.nextRequest();
      void editor.send('launch', { ...launch, runtimeExecutable: toWindows(WINDOWS_NODE) });

      const { command, arguments: request } = await asked;
      expect(command).toBe('runInTerminal');
      expect(request).not.toHaveProperty('env');
      expect(request).toHaveProperty('args.0', toWindows(WINDOWS_NODE));
    });
  });
});
