import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { InputError } from '../../../model/input-error';
import type { Invocation } from '../launcher';
import { findProgram } from '../../command/find-program';

const OTHER_COLLECTOR = process.platform === 'linux' ? 'perf or precise' : 'precise';

/** `chosen` may be the executable or the folder that VTune is installed in. */
export function findVtune(chosen: string | undefined, { cwd, env }: Invocation): string {
  const path = chosen && resolve(cwd, chosen);
  const candidates = path
    ? [path, join(path, 'vtune'), executableIn(path)]
    : ['vtune', ...usualFolders(env).map(executableIn)];
  for (const candidate of candidates) {
    const found = findProgram(candidate, { env });
    if (found) {
      return found;
    }
  }
  throw new InputError(
    chosen
      ? `There is no VTune at ${chosen}; correct the VTune path, or use the ${OTHER_COLLECTOR} collector.`
      : `Intel VTune is not on PATH or in the usual oneAPI folders; install it, give its path, or use the ${OTHER_COLLECTOR} collector.`,
    'no-vtune',
  );
}

function executableIn(installation: string): string {
  return join(installation, 'bin64', 'vtune');
}

function usualFolders(env: NodeJS.ProcessEnv): string[] {
  const defaults =
    process.platform === 'win32'
      ? [join(env['ProgramFiles(x86)'] ?? 'C:\\Program Files (x86)', 'Intel', 'oneAPI')]
      : ['/opt/intel/oneapi', join(homedir(), 'intel', 'oneapi')];
  const roots = env.ONEAPI_ROOT ? [env.ONEAPI_ROOT, ...defaults] : defaults;
  const folders = roots.map((root) => join(root, 'vtune', 'latest'));
  return env.VTUNE_PROFILER_DIR ? [env.VTUNE_PROFILER_DIR, ...folders] : folders;
}
