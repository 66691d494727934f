const SET = /(?<=^|&&)\s*set\s+(?:"(\w+)=([^"]*)"|(\w+)=([^&]*?))\s*&&/gi;

/**
 * A script for `cmd.exe` as `sh` would have it, as far as a runner's settings go:
 * `set MODE=test&& jest -c .\jest.js` gives `MODE="test" jest -c ./jest.js`.
 */
export function fromCmdSyntax(script: string): string {
  const assign = (_: string, ...groups: (string | undefined)[]): string => {
    const [name, value] = groups.filter((group) => group !== undefined);
    return ` ${name}="${value}" `;
  };
  return script.replace(/\\(?!")/g, '/').replace(SET, assign);
}
