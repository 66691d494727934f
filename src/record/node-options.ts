/** An environment in which every Node process loads `script` first, before the user's preloads. */
export function withPreload(env: NodeJS.ProcessEnv, script: string): NodeJS.ProcessEnv {
  // Inside quotes, Node reads a backslash as an escape.
  const quoted = `"${script.replace(/["\\]/g, '\\$&')}"`;
  return { ...env, NODE_OPTIONS: `--require ${quoted} ${env.NODE_OPTIONS ?? ''}`.trimEnd() };
}
