// Runs once before all tests, so that none is skipped in silence.
import { editorsPresent } from '../../scripts/editor';
import { nodeMajors } from '../../scripts/tool-versions.json';
import { NODES } from './nodes';
import { TEST_TOOLS, type Tool } from './tools';
import { BROWSER } from './workbench-browser';

const nodeOf = (wanted: number): Tool => ({
  isUsable: () => NODES.some(({ major }) => major === wanted),
});

const ALL_TOOLS: Record<string, Tool> = {
  ...TEST_TOOLS,
  ...Object.fromEntries(nodeMajors.map((major) => [`Node ${major}`, nodeOf(major)])),
  Chromium: { isUsable: () => BROWSER !== undefined },
  'code-server': { isUsable: () => editorsPresent().some(({ kind }) => kind === 'code-server') },
};

export default function checkTools() {
  const missing = Object.keys(ALL_TOOLS).filter((name) => !ALL_TOOLS[name].isUsable());
  const installable = missing.filter((name) => ALL_TOOLS[name].canBeHad?.() ?? true);
  if (process.env.CI && installable.length > 0) {
    throw new Error(`Tests would be skipped for want of ${installable.join(', ')}; see .ci/run.`);
  }
  if (missing.length > 0) {
    console.warn(`Not on this machine, so their tests may be skipped: ${missing.join(', ')}.`);
  }
}
