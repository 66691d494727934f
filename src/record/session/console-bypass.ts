import type * as Util from 'node:util';

/**
 * While any inspector session is connected, Node also hands each `console.log` to V8, which takes
 * time and keeps the last thousand calls' arguments alive. This puts Node's plain methods in place
 * of those, and gives a function that undoes it. Methods that the program has replaced stay.
 *
 * Attaching sends its text to the process, so it may use nothing from outside itself.
 */
export function bypassInspector(console: Console, { types }: typeof Util): () => void {
  type Methods = Record<string, ((...args: unknown[]) => unknown) | undefined>;
  const methods = console as unknown as Methods;
  const plainMethods = console.Console.prototype as unknown as Methods;
  const undoings: (() => void)[] = [];
  for (const name of Object.keys(plainMethods)) {
    const original = methods[name];
    const isNodes =
      original?.name === name &&
      !types.isProxy(original) &&
      Function.prototype.toString.call(original).includes('[native code]');
    const plain = plainMethods[name]?.bind(console);
    if (isNodes && plain) {
      methods[name] = Object.defineProperty(plain, 'name', { value: name });
      undoings.push(() => {
        if (methods[name] === plain) {
          methods[name] = original;
        }
      });
    }
  }
  return () => undoings.forEach((undo) => undo());
}
