import type { Attributes } from '../protocol/debug';
import { withCapitalDrive } from '../record/command/drive-letter';

/** Every path that the editor may have filled in. */
export function withCapitalDrives(attributes: Attributes): Attributes {
  if (attributes.request === 'attach') {
    return attributes;
  }
  const { cwd, program, runtimeExecutable, args, runtimeArgs } = attributes;
  return {
    ...attributes,
    cwd: cwd && withCapitalDrive(cwd),
    program: program && withCapitalDrive(program),
    runtimeExecutable: runtimeExecutable && withCapitalDrive(runtimeExecutable),
    args: args?.map(withCapitalDrive),
    runtimeArgs: runtimeArgs?.map(withCapitalDrive),
  };
}
