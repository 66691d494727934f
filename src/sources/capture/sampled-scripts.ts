import { FunctionKind, NONE, type Profile, type ScriptIndex } from '../../model/profile';

/**
 * The scripts that have functions, and for each whether it has lines.
 * One without is WebAssembly or a library, whose file is no text to read.
 */
export function sampledScripts({ functions, frames }: Profile): Map<ScriptIndex, boolean> {
  const hasLines = new Uint8Array(functions.length);
  for (let frame = 0; frame < frames.length; frame++) {
    hasLines[frames.function[frame]] |= frames.line[frame] > 0 ? 1 : 0;
  }
  const scripts = new Map<ScriptIndex, boolean>();
  for (let func = 0; func < functions.length; func++) {
    const [script, kind]: [ScriptIndex, FunctionKind] = [
      functions.script[func],
      functions.kind[func],
    ];
    if (script !== NONE && scripts.get(script) !== true) {
      scripts.set(script, kind === FunctionKind.JavaScript || hasLines[func] === 1);
    }
  }
  return scripts;
}
