import { InputError } from '../../model/input-error';
import type { Invocation } from '../launchers/launcher';
import { reachProgram } from '../reach/reach-program';
import type { Payload } from '../reach/reach-settings';
import { findNode } from '../reach/target-node';
import { LOG_PRELOAD_PATH, LOG_VARIABLE, type LogSettings } from './log-flags';

/** The invocation that makes every Node process and thread of `program` write a V8 log. */
export function withV8Log(
  program: Invocation,
  settings: LogSettings,
  { preloads = [], variables, readable }: Partial<Payload> = {},
): Invocation {
  const [executable] = program.command;
  if (findNode(executable, program, settings)?.logFlags.length === 0) {
    throw new InputError(
      `${executable} does not take V8's logging flags; use Node 20 or later, or the inspector collector.`,
    );
  }
  return reachProgram(program, {
    folder: settings.folder,
    log: settings,
    preloads: [...preloads, LOG_PRELOAD_PATH],
    variables: { ...variables, [LOG_VARIABLE]: JSON.stringify(settings) },
    readable,
  });
}
