import { LineGap, UNKNOWN_POSITION, type FrameTable, type Profile } from '../model/profile';
import type { Script } from '../model/profile';
import { isTopLevel } from './ran-code';
import { TOP_LEVEL_NAME } from './syntax/code-function';

/** All that can be done with no text at all. It shares every large column that it can. */
export function resolveWithoutSources(profile: Profile, scripts: Script[]): Profile {
  const { functions } = profile;
  const name = functions.name.map((name, index) =>
    isTopLevel(name, functions.line[index], functions.column[index]) ? TOP_LEVEL_NAME : name,
  );
  const hasTicks = profile.knows.positions === 'line-totals';
  return {
    ...profile,
    scripts,
    functions: { ...functions, name },
    frames: hasTicks ? withoutForeignLines(profile) : profile.frames,
  };
}

/** A tick above its function's first line is in inlined code. Where the function ends is unknown. */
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
