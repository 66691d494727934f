/** Ways to stand between the program and one of Node's methods. Its name and length stay. */

type Method = (this: unknown, ...args: unknown[]) => unknown;
type Action = (this: unknown, ...args: unknown[]) => void;
type Interceptor = (call: () => unknown, args: unknown[]) => unknown;

/** The name that the wrapper of `wrapMethod` has in a profile. */
export const WRAPPER_NAME = 'passThrough';

/** Has a method call these with its arguments. `after` follows a return. */
export function wrapMethod(
  owner: object,
  name: string,
  { before, after }: { before?: Action; after?: Action },
): void {
  trapCalls(owner, name, function passThrough(method, self, args) {
    before?.apply(self, args);
    const result = method.apply(self, args);
    after?.apply(self, args);
    return result;
  });
}

/** Lets `interceptor` decide whether the method is called, and what it returns. */
export function intercept(owner: object, name: string, interceptor: Interceptor): void {
  trapCalls(owner, name, (method, self, args) => interceptor(() => method.apply(self, args), args));
}

/** A method that this version of Node lacks is left out. */
function trapCalls(
  owner: object,
  name: string,
  apply: (method: Method, self: unknown, args: unknown[]) => unknown,
): void {
  const methods = owner as Record<string, unknown>;
  const method = methods[name];
  if (typeof method === 'function') {
    methods[name] = new Proxy(method as Method, { apply });
  }
}
