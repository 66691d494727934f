import { v8LogFormat } from '../../../src/formats/v8-log/v8-log-format';
import { NONE, type Profile } from '../../../src/model/profile';
import { ProfileBuilder } from '../../../src/model/profile-builder';
import { tracksOf } from '../../support/tracks';

const hex = (address: number) => `0x${address.toString(16)}`;

/** As V8's `LogFile::MessageBuilder` escapes a string. */
export function escape(text: string) {
  return text.replace(/[^ -~]|[,\\]/g, (character) => {
    const digits = character.charCodeAt(0).toString(16);
    const special = { ',': '\\x2C', '\\': '\\\\', '\n': '\\n' }[character];
    return (
      special ??
      (digits.length > 2 ? `\\u${digits.padStart(4, '0')}` : `\\x${digits.padStart(2, '0')}`)
    );
  });
}

export const NODE_20 = 'v8-version,11,3,244,8,-node.38,0';
export const NODE_24 = 'v8-version,13,6,233,17,-node.49,0';
export const NODE_26 = 'v8-version,14,6,202,34,-node.34,0';

export const script = (id: number, url: string, text: string) =>
  `script-source,${id},${escape(url)},${escape(text)}`;

/** 256 bytes of a function's code. Its `SharedFunctionInfo` is at `shared`. */
export const code = (address: number, label: string, mark = '*', shared = address + 0xf0000) =>
  `code-creation,JS,13,0,${hex(address)},256,${label},${hex(shared)},${mark}`;

export const builtin = (address: number, name: string, tag = 'Builtin') =>
  `code-creation,${tag},2,0,${hex(address)},256,${name}`;

export const positions = (address: number, scriptId: number, start: number, tables: string) =>
  `code-source-info,${hex(address)},${scriptId},${start},${start + 1},${tables}`;

export function tick(milliseconds: number, [pc, ...callers]: number[], state = 0) {
  return [`tick,${hex(pc)},${milliseconds * 1000},0,0x0,${state}`, ...callers.map(hex)].join(',');
}

export async function readChunks(chunks: Uint8Array[]) {
  const builder = new ProfileBuilder('imported');
  async function* stream() {
    yield* chunks;
  }
  await v8LogFormat.read({ path: 'isolate-0x1-42-v8.log', chunks: stream() }, builder);
  return builder.build();
}

export const bytesOf = (records: string[]) => Buffer.from(records.join('\n') + '\n');
export const readRecords = (records: string[]) => readChunks([bytesOf(records)]);

/** Such as `inner lib.js:2:3`. */
export function describeFrame({ frames, functions, scripts }: Profile, frame: number) {
  const func = frames.function[frame];
  const url = scripts[functions.script[func]]?.url;
  const place = `${url}:${frames.line[frame]}:${frames.column[frame]}`;
  return url === undefined ? functions.name[func] : `${functions.name[func]} ${place}`;
}

/** Each sample's stack, outermost first. */
export function stacksOf(profile: Profile) {
  return [...tracksOf(profile)[0].samples.stack].map((top) => {
    const frames = [];
    for (let stack = top; stack !== NONE; stack = profile.stacks.parent[stack]) {
      frames.unshift(describeFrame(profile, profile.stacks.frame[stack]));
    }
    return frames.join(' > ');
  });
}
