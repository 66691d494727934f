import { InputError } from '../../model/input-error';
import type { Invocation } from '../collector';
import { withPreload } from '../environment';
import { isNodeExecutable } from '../find-program';
import { PRELOAD_PATH, SETTINGS_VARIABLE, type LogSettings } from './log-flags';
import { LogInjector } from './log-injector';

/** The invocation that makes every Node process and thread of `program` write a V8 log. */
export function withV8Log(program: Invocation, settings: LogSettings): Invocation {
  const injector = new LogInjector(settings);
  const [executable, ...args] = program.command;
  if (isNodeExecutable(executable) && !injector.nodeNamed(executable, program)) {
    throw new InputError(
      `${executable} does not take V8's logging flags; use Node 20 or later, or the inspector collector.`,
    );
  }
  const env = {
    ...withPreload(injector.environmentFor(program), PRELOAD_PATH),
    [SETTINGS_VARIABLE]: JSON.stringify(settings),
  };
  const logged = { ...program, env };
  return { ...logged, command: [executable, ...injector.argumentsFor(executable, args, logged)] };
}
