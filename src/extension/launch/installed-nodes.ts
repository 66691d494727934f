import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export interface InstalledNode {
  path: string;
  /** Such as `nvm`. */
  installer: string;
  /** Empty where the path does not tell. */
  version: string;
}

interface VersionManager {
  name: string;
  /** Where it may keep its files. */
  homes: (string | undefined)[];
  /** Under a home, the folder that has a folder for each version. */
  versions: string;
}

/** Under a version's folder. */
const EXECUTABLES = ['bin/node', 'node.exe', 'installation/bin/node', 'installation/node.exe'];

/** The Nodes in the places that installers use, the newest first. None of them is run. */
export function findInstalledNodes(home: string, env: NodeJS.ProcessEnv): InstalledNode[] {
  const managed = versionManagers(home, env).flatMap(nodesOf);
  managed.sort((a, b) => b.version.localeCompare(a.version, 'en', { numeric: true }));
  const all = [...managed, ...systemNodes(env)].filter(({ path }) => existsSync(path));
  return [...new Map(all.map((node) => [node.path, node])).values()];
}

function versionManagers(home: string, env: NodeJS.ProcessEnv): VersionManager[] {
  const { APPDATA, LOCALAPPDATA, XDG_DATA_HOME } = env;
  const data = [XDG_DATA_HOME, join(home, '.local', 'share'), APPDATA, LOCALAPPDATA];
  const inData = (name: string): (string | undefined)[] =>
    [...data, join(home, 'Library', 'Application Support')].map((root) => root && join(root, name));
  return [
    { name: 'nvm', homes: [env.NVM_DIR, join(home, '.nvm')], versions: 'versions/node' },
    { name: 'nvm', homes: [env.NVM_HOME, ...inData('nvm')], versions: '' },
    {
      name: 'fnm',
      homes: [env.FNM_DIR, join(home, '.fnm'), ...inData('fnm')],
      versions: 'node-versions',
    },
    {
      name: 'Volta',
      homes: [env.VOLTA_HOME, join(home, '.volta'), ...inData('Volta')],
      versions: 'tools/image/node',
    },
    { name: 'asdf', homes: [env.ASDF_DATA_DIR, join(home, '.asdf')], versions: 'installs/nodejs' },
    { name: 'mise', homes: inData('mise'), versions: 'installs/node' },
  ];
}

function nodesOf({ name, homes, versions }: VersionManager): InstalledNode[] {
  const folders = homes.flatMap((home) => (home ? join(home, versions) : []));
  return folders.flatMap((folder) =>
    versionsIn(folder).flatMap((version) =>
      EXECUTABLES.map((executable) => ({
        path: join(folder, version, executable),
        installer: name,
        version: version.replace(/^v/, ''),
      })),
    ),
  );
}

function versionsIn(folder: string): string[] {
  try {
    return readdirSync(folder).filter((name) => /^v?\d+\.\d+\.\d+$/.test(name));
  } catch {
    return [];
  }
}

function systemNodes({ ProgramFiles }: NodeJS.ProcessEnv): InstalledNode[] {
  const paths = ProgramFiles
    ? [join(ProgramFiles, 'nodejs', 'node.exe')]
    : ['/opt/homebrew/bin/node', '/usr/local/bin/node', '/usr/bin/node'];
  return paths.map((path) => ({ path, installer: 'system', version: '' }));
}
