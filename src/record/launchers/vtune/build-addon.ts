import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { userCacheFolder } from '../../../formats/io/file-cache';
import { InputError } from '../../../model/input-error';
import type { Progress } from '../../../model/progress';
import { findProgram } from '../../command/find-program';
import { failureOf, runTool } from '../../processes/run-tool';
import type { NodeIdentity } from './node-identity';

const MAIN_SOURCE = 'vtune-addon.cc';
const ADDON_SOURCE = /^vtune-.*\.(cc|h)$/;
const IS_WINDOWS = process.platform === 'win32';

/** The path of the addon for `node`. It is compiled only if the cache does not have it. */
export async function buildAddon(
  node: NodeIdentity,
  env: NodeJS.ProcessEnv,
  progress: Progress,
): Promise<string> {
  const name = `vtune-${node.version}-${node.architecture}-${await fingerprint(node)}.node`;
  const addon = join(userCacheFolder(env), 'heatline', name);
  if (existsSync(addon)) {
    return addon;
  }
  const headers = await findHeaders(node, env);
  const compiler = findCompiler(env);
  progress.onProgress?.(`Building the VTune addon for Node ${node.version} (first use only)`);

  // It is built aside and then renamed, so that two recordings at once never load half a file.
  const workshop = `${addon}.${randomUUID()}`;
  await mkdir(workshop, { recursive: true }).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(
      `Heatline cannot write to its cache ${dirname(addon)} (${error.code}); make that folder writable.`,
    );
  });
  try {
    const command = [compiler, ...compilerArguments(node, headers, name)];
    const result = await runTool({ command, cwd: workshop, env }, progress.signal);
    if (!result.succeeded) {
      throw new InputError(
        `${compiler} could not build the VTune addon (${failureOf(result)}); set CXX to a compiler that builds addons for Node ${node.version}.`,
      );
    }
    await rename(join(workshop, name), addon);
  } finally {
    await rm(workshop, { recursive: true, force: true });
  }
  return addon;
}

/** Two builds of one Node version can differ in V8's options, so the executable counts too. */
async function fingerprint(node: NodeIdentity): Promise<string> {
  const hash = createHash('sha256').update(node.execPath);
  const sources = (await readdir(__dirname)).filter((file) => ADDON_SOURCE.test(file));
  for (const source of sources.sort()) {
    hash.update(await readFile(join(__dirname, source)));
  }
  return hash.digest('hex').slice(0, 12);
}

/** The folder that holds `include/node`: Node's own, or the one that `node-gyp install` fills. */
async function findHeaders(node: NodeIdentity, env: NodeJS.ProcessEnv): Promise<string> {
  const gypCache = join(userCacheFolder(env), 'node-gyp', IS_WINDOWS ? 'Cache' : '');
  for (const root of [dirname(dirname(node.execPath)), join(gypCache, node.version.slice(1))]) {
    const versions = join(root, 'include', 'node', 'node_version.h');
    const text = await readFile(versions, 'utf8').catch(() => '');
    if (new RegExp(`define NODE_MODULE_VERSION ${node.abi}\\b`).test(text)) {
      return root;
    }
  }
  throw new InputError(
    `The VTune addon needs the headers of Node ${node.version}, which are not beside ${node.execPath}; run "npx node-gyp install ${node.version.slice(1)}" or install your system's Node development package.`,
  );
}

function findCompiler(env: NodeJS.ProcessEnv): string {
  const usual = IS_WINDOWS ? ['cl'] : ['c++', 'g++', 'clang++'];
  const names = env.CXX ? [env.CXX] : usual;
  for (const name of names) {
    const path = findProgram(name, { env });
    if (path) {
      return path;
    }
  }
  const wayOut = IS_WINDOWS
    ? "install Visual Studio's C++ build tools and start from their x64 command prompt"
    : 'install g++ or clang, or set CXX to the path of one';
  throw new InputError(
    `The VTune addon is built on first use, but there is no C++ compiler (looked for ${names.join(', ')}); ${wayOut}.`,
  );
}

function compilerArguments(node: NodeIdentity, headers: string, output: string): string[] {
  const source = join(__dirname, MAIN_SOURCE);
  const include = join(headers, 'include', 'node');
  const standard = parseInt(node.version.slice(1)) > 22 ? 'c++20' : 'c++17';
  const common = ['-O1', '-DBUILDING_NODE_EXTENSION', `-I${include}`, source];
  if (IS_WINDOWS) {
    const options = ['-nologo', '-LD', '-EHsc', '-Zc:__cplusplus', `-std:${standard}`];
    return [...options, ...common, join(headers, node.architecture, 'node.lib'), `-Fe${output}`];
  }
  return ['-shared', '-fPIC', `-std=${standard}`, ...common, '-ldl', '-o', output];
}
