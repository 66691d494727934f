import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { nodeMajors } from '../../scripts/tool-versions.json';

/** Where `.ci/run` installs other Nodes, code-server and the like. */
export const TOOLS = process.env.HEATLINE_TOOLS ?? join(homedir(), '.cache', 'heatline-dev');

const current = { major: parseInt(process.versions.node), path: process.execPath };

/** The Node that runs the tests, and each other supported one that is installed. */
export const NODES = [
  current,
  ...nodeMajors
    .map((major) => ({ major, path: join(TOOLS, `node${major}`, 'bin', 'node') }))
    .filter(({ major, path }) => major !== current.major && existsSync(path)),
];

/** One Node for each way in which V8 reports its samples: 22 behaves as 20 or as 24 does. */
export const UNLIKE_NODES = NODES.filter(({ major }, index) => index === 0 || major !== 22);

/** For slow tests of what changes little between versions: the tests' own Node, and the newest. */
export const TWO_NODES = [...new Set([NODES[0], NODES.at(-1)!])];
