import { describe, expect, test } from 'vitest';
import { readManifest } from '../../src/formats/recording/manifest';
import { packageWith, Project, SERVER } from './support';
import { canRunWindowsNode, IS_WINE } from './wine';

const serverProject = () =>
  new Project({ ...packageWith({ start: 'node server.js' }), 'server.js': SERVER });

// Wine's PowerShell prints nothing, so under Wine these also show that Heatline can do without it.
describe.skipIf(!canRunWindowsNode())('on Windows', () => {
  test.runIf(IS_WINE)('Ctrl-C saves the run', async () => {
    const project = serverProject();
    const { pressCtrlC, ended } = project.startRecording(['node', 'server.js']);
    await project.serverListens();
    pressCtrlC();
    await ended;
    expect(await project.isServerUp()).toBe(false);
    expect(await project.spinners()).toEqual(['server.js']);
  });

  test.each(['inspector', 'precise'])(
    'a killed recorder takes the program with it, and its %s recording is recovered',
    async (collector) => {
      const project = serverProject();
      project.startRecording(['cmd', '/c', 'node server.js'], ['--collector', collector]);
      await project.serverListens();
      const { recorderPid } = (await readManifest(project.recordingFolders()[0]))!;
      await project.start(['--eval', `setTimeout(() => process.kill(${recorderPid}), 300)`]).ended;
      await project.serverEnds();

      const { status, stderr } = await project.heatline(['recover']).ended;
      expect(status, stderr).toBe(0);
      expect(await project.spinners()).toEqual(['server.js']);
      expect(project.recordingFolders()).toEqual([]);
    },
  );

  test('attaching by port records a process and leaves it running', async () => {
    const project = new Project({
      'server.js': `${SERVER}\nsetInterval(() => require('fs').existsSync('end') ? process.exit() : spin(20), 5);`,
    });
    const server = project.start(['--inspect=0', 'server.js']);
    await project.serverListens();
    const [, port] = /127\.0\.0\.1:(\d+)/.exec(server.output().stderr)!;
    const flags = ['--port', port, '--duration', '1', '-o', 'run.heatline'];
    const { status, stderr } = await project.heatline(['attach', ...flags]).ended;

    expect(status, stderr).toBe(0);
    expect(await project.isServerUp()).toBe(true);
    project.write('end');
    expect(await project.spinners()).toEqual(['server.js']);
    await server.ended;
  });
});
