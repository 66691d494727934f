import { knowledge } from '../../src/model/measurements';
import { FunctionKind, LineGap, Tier } from '../../src/model/profile';
import type { Knowledge, RunInfo } from '../../src/model/profile';
import { ProfileBuilder } from '../../src/model/profile-builder';

export interface DrawingOptions {
  knows?: Partial<Knowledge>;
  run?: Partial<RunInfo>;
  /** The text of each file, by its path. A frame without `@path` is in the first. */
  files?: Record<string, string | undefined>;
}

const KINDS = {
  '(idle)': FunctionKind.Idle,
  '(garbage collector)': FunctionKind.GarbageCollector,
  '(program)': FunctionKind.Program,
  '(profiler)': FunctionKind.Program,
};

/**
 * A profile drawn as text. Each line is a count of samples, 1 ms apart, and their stack from the
 * outside in; `[name]` starts a thread. A frame is `name#start:line/tier@path`, all but the name
 * optional. `:?` is inlined code of unknown line, and a last frame `!name` is a C++ entry point.
 *
 *     30 main:2 > parse#10:12
 *     [worker]
 *      5 (idle)
 */
export function drawnProfile(drawing: string, options: DrawingOptions = {}) {
  const { knows, run, files = { '/app/x.js': undefined } } = options;
  const builder = new ProfileBuilder(run?.collector ? 'recorded' : 'imported');
  const rawTicks = knows?.positions === 'line-totals';
  const known = knowledge({ positions: 'every-frame', rawTicks, ...knows });
  Object.assign(builder.run, run);

  function frameOf(text: string) {
    const [, name, start, line, tier, path = Object.keys(files)[0]] =
      /^(.*?)(?:#(\d+))?(?::(\d+|\?))?(?:\/(\w+))?(?:@(.+))?$/.exec(text)!;
    const kind = KINDS[name];
    const facts = kind
      ? { name, kind }
      : {
          name,
          script: builder.addScript({ url: path, text: files[path] }),
          line: Number(start ?? 1),
          column: Math.max(files[path]?.split('\n')[Number(start) - 1]?.indexOf('(') ?? 1, 1) + 1,
        };
    return builder.frames.add(builder.functions.add(facts), {
      line: Number(line) || 0,
      lineGap: line === '?' ? LineGap.InlinedCode : LineGap.None,
      tier: Tier[tier] ?? Tier.Unknown,
    });
  }

  for (const row of drawing.trim().split(/\s*\n\s*/)) {
    if (row.startsWith('[') || builder.threads.length === 0) {
      builder.addThread({ name: row.startsWith('[') ? row.slice(1, -1) : 'main' }, known);
    }
    const [, count = 0, stackText = ''] = /^(\d+) (.*)$/.exec(row) ?? [];
    const frames = count ? stackText.split(' > ') : [];
    const entryPoint = frames.at(-1)?.startsWith('!') ? frames.pop()!.slice(1) : undefined;
    const stack = frames.reduce((parent, frame) => builder.stacks.add(frameOf(frame), parent), -1);
    const { samples } = builder.threads.at(-1)!;
    for (let left = Number(count); left > 0; left--) {
      const sample = samples.add(stack, samples.length);
      samples.endTime = samples.length;
      if (entryPoint) {
        const func = builder.functions.add({ name: entryPoint, kind: FunctionKind.Native });
        samples.entryPoint.set(sample, func);
      }
    }
  }
  return builder.build();
}
