import { LineGap, UNKNOWN_POSITION, type FrameTable, type Profile } from '../../model/profile';
import type { Script } from '../../model/profile';
import { isTopLevel } from './ran-code';
import { TOP_LEVEL_NAME } from '../syntax/code-function';
import { hasRawTicks } from './track-traits';

/** Resolves a profile for which no source text was found. It shares the input's large columns. */
export function resolveWithoutSources(profile: Profile, scripts: Script[]): Profile {
  const { functions } = profile;
  const name = functions.name.map((name, index) =>
    isTopLevel(name, functions.line[index], functions.column[index]) ? TOP_LEVEL_NAME : name,
  );
  const hasTicks = hasRawTicks(profile);
  return {
    ...profile,
    scripts,
    functions: { ...functions, name },
    frames: hasTicks ? withoutForeignLines(profile) : profile.frames,
  };
}

/**
 * Drops the line of each tick that lies above its function's first line, as that must be inlined
 * code. Ticks below the function cannot be found, because its end is unknown without the text.
 */
function withoutForeignLines({ frames, functions }: Profile): FrameTable {
  let result = frames;
  for (let frame = 0; frame < frames.length; frame++) {
    const line = frames.line[frame];
    if (line !== UNKNOWN_POSITION && line < functions.line[frames.function[frame]]) {
      if (result === frames) {
        result = { ...frames, line: frames.line.slice(), lineGap: frames.lineGap.slice() };
      }
      result.line[frame] = UNKNOWN_POSITION;
      result.lineGap[frame] = LineGap.InlinedCode;
    }
  }
  return result;
}
