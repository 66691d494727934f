import { InputError } from '../../../model/input-error';
import { NONE, type FrameIndex, type MachineCode } from '../../../model/profile';
import { TIER_NAMES } from '../functions/functions';
import { lineText } from './lines';
import type { Slice } from '../../slice/slice';
import { addTo, NO_AMOUNT, plus, type Amount } from '../../slice/sums';
import type { Assembly, AssemblyStatement, AssemblyVersion, ViewQuery } from '../../view-types';

export interface Instruction {
  offset: number;
  text: string;
}

export type Disassemble = (code: MachineCode) => Instruction[];

/** Every sampled compiled version of the function at a line, also where it was inlined. */
export function assemblyView(
  slice: Slice,
  { script, line }: ViewQuery<'lineDetails'>,
  disassemble: Disassemble,
): Assembly {
  const { profile, index } = slice;
  if (profile.codes.length === 0) {
    throw new InputError('This run holds no machine code; record it with the perf collector.');
  }
  const func = functionAt(slice, script, line);
  const isOfFunction = (frame: FrameIndex): boolean =>
    frame !== NONE && profile.frames.function[frame] === func;
  const versions = [...samplesByCode(slice)]
    .map(([code, samples]) => ({ code: profile.codes[code], samples }))
    .filter(({ code }) => code.function === func || code.ranges.some((r) => isOfFunction(r.frame)))
    .map(({ code, samples }) => listVersion(slice, code, samples, disassemble(code)));
  if (versions.length === 0) {
    throw new InputError(
      `No compiled code was sampled at ${index.fileOf(script)}:${line}; choose a hotter line.`,
    );
  }
  return { basis: slice.basis(), versions: versions.sort((a, b) => b.self.value - a.self.value) };
}

/** The innermost sampled function around a line, or else one with a sample on it. */
function functionAt({ profile }: Slice, script: number, line: number): number {
  const { functions, frames } = profile;
  const around = Array.from({ length: functions.length }, (_, func) => func).filter(
    (func) =>
      functions.script[func] === script &&
      functions.line[func] <= line &&
      line <= Math.max(functions.endLine[func], functions.line[func]),
  );
  const sampledHere = frames.function.find(
    (func, frame) => functions.script[func] === script && frames.line[frame] === line,
  );
  return around.sort((a, b) => functions.line[a] - functions.line[b]).at(-1) ?? sampledHere ?? NONE;
}

function samplesByCode(slice: Slice): Map<number, Map<number, Amount>> {
  const byCode = new Map<number, Map<number, Amount>>();
  slice.forEachMatchingSample(({ samples }) => (row, count, value) => {
    const code = samples.code?.[row] ?? NONE;
    if (code !== NONE) {
      const byOffset = byCode.get(code) ?? new Map<number, Amount>();
      addTo(byOffset, samples.codeOffset?.[row] ?? 0, { samples: count, value });
      byCode.set(code, byOffset);
    }
  });
  return byCode;
}

/** In the order of addresses, so a statement that the compiler scattered appears several times. */
function listVersion(
  slice: Slice,
  code: MachineCode,
  samples: Map<number, Amount>,
  instructions: Instruction[],
): AssemblyVersion {
  const { index } = slice;
  const statements: AssemblyStatement[] = [];
  let nextRange = 0;
  instructions.forEach((instruction, position) => {
    while (nextRange < code.ranges.length && code.ranges[nextRange].offset <= instruction.offset) {
      nextRange++;
    }
    const frame = nextRange > 0 ? code.ranges[nextRange - 1].frame : NONE;
    const place = frame === NONE ? index.place(NONE, 0) : index.placeOfFrame(frame);
    let statement = statements.at(-1);
    if (statement?.script !== place.script || statement.line !== place.line) {
      const { script, line } = place;
      const text = script === null || line === null ? undefined : lineText(index, script, line);
      statement = { ...place, text: text ?? '', instructions: [] };
      statements.push(statement);
    }
    const end = instructions.at(position + 1)?.offset ?? code.bytes.length;
    let amount = NO_AMOUNT;
    for (let offset = instruction.offset; offset < end; offset++) {
      amount = plus(amount, samples.get(offset) ?? NO_AMOUNT);
    }
    statement.instructions.push({ ...instruction, self: slice.figure(amount) });
  });
  return {
    function: index.functionRef(code.function),
    tier: TIER_NAMES[code.tier],
    self: slice.figure([...samples.values()].reduce(plus, NO_AMOUNT)),
    statements,
  };
}
