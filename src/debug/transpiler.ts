/** Lets Node run a TypeScript or JSX file with whatever the project has for that. */
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CodedError } from '../catalog/errors';
import { askNode } from '../record/command/ask-node';
import type { Surroundings } from '../record/launchers/launcher';

const TYPESCRIPT = /\.[cm]?ts$/i;
const JSX = /\.[jt]sx$/i;
const TRANSPILER_FLAG = /\b(tsx|ts-node|swc|babel|jiti|esbuild)\b|-(strip|transform)-types/;
const STRIP_TYPES = '--experimental-strip-types';

/** False if the user's own flags already name one. */
export function needsTranspiler(file: string, flags: string[], env: NodeJS.ProcessEnv): boolean {
  const isChosen = TRANSPILER_FLAG.test([...flags, env.NODE_OPTIONS].join(' '));
  return (TYPESCRIPT.test(file) || JSX.test(file)) && !isChosen;
}

/** The project's tsx, else its ts-node, else Node's own type stripping. */
export function transpilerFlags(file: string, node: string, surroundings: Surroundings): string[] {
  const tsx = installedFor(file, 'tsx');
  if (tsx) {
    return [`--import=${pathToFileURL(tsx).href}`];
  }
  const tsNode = installedFor(file, 'ts-node/register/transpile-only');
  if (tsNode) {
    return [`--require=${tsNode}`];
  }
  if (JSX.test(file)) {
    throw new Error(`Node.js cannot run the JSX in ${basename(file)}; install tsx in the project.`);
  }
  const flags = stripTypesFlags(node, surroundings);
  if (!flags) {
    throw new CodedError(
      `This Node.js cannot run ${basename(file)} by itself; install tsx in the project, or use Node.js 22.6 or later.`,
      'unusable-node',
    );
  }
  return flags;
}

function installedFor(file: string, module: string): string | undefined {
  try {
    return createRequire(file).resolve(module);
  } catch {
    return undefined;
  }
}

function stripTypesFlags(node: string, surroundings: Surroundings): string[] | undefined {
  const holds = (expression: string): boolean =>
    askNode(node, ['-p', `String(Boolean(${expression}))`], surroundings).endsWith('true');
  if (holds('process.features.typescript')) {
    return [];
  }
  const hasFlag = holds(`process.allowedNodeEnvironmentFlags.has('${STRIP_TYPES}')`);
  return hasFlag ? [STRIP_TYPES] : undefined;
}
