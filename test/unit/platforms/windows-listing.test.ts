import fc from 'fast-check';
import { expect, test } from 'vitest';
import { membersIn, parseListing } from '../../../src/record/processes/windows-listing';

const at = (time: string) => Date.parse(`2025-03-03T${time}Z`);
const fileTime = (time: number) => (BigInt(time) + 11_644_473_600_000n) * 10_000n;

/** As the listing script prints its rows. */
const listing = (...rows: [pid: number, parent: number, started: string, name: string][]) =>
  parseListing(
    rows
      .map(([pid, parent, started, name]) => [
        pid,
        parent,
        fileTime(at(started)),
        name,
        `"${name}"`,
      ])
      .map((fields) => fields.join('\t') + '\r\n')
      .join(''),
  );

const namesOf = (processes: { executable: string }[]) => processes.map((one) => one.executable);
const root = { pid: 700, from: at('09:00:00'), until: Infinity };

test("reads PowerShell's rows, with or without a command line", () => {
  const printed =
    '\uFEFF4\t0\t133854624001230000\tSystem\t\r\n' +
    '700\t4\t133854660000000000\tnode.exe\tnode "C:\\josé\\app.js"\r\n' +
    '88\t4\t133854624000000000\tRegistry';
  expect(parseListing(printed)).toMatchObject([
    { pid: 4, parentPid: 0, startedAt: at('08:00:00.123'), executable: 'System', commandLine: '' },
    { pid: 700, startedAt: at('09:00:00'), commandLine: 'node "C:\\josé\\app.js"' },
    { pid: 88, executable: 'Registry', commandLine: '' },
  ]);
});

test('a refusal is no listing', () => {
  const refusal =
    'Get-CimInstance : Access denied\r\nAt line:1 char:68\r\n    + CategoryInfo : PermissionDenied';
  expect(parseListing(refusal)).toEqual([]);
});

test("an older process whose dead parent had the program's id is a stranger, with its children", () => {
  const processes = listing(
    [5000, 700, '08:00:00', 'explorer.exe'],
    [5004, 5000, '09:30:00', 'WINWORD.EXE'],
    [900, 800, '09:00:02', 'server.exe'],
    [800, 700, '09:00:01', 'node.exe'],
    [700, 60, '09:00:00', 'cmd.exe'],
    [5008, 800, '08:30:00', 'OneDrive.exe'],
  );
  expect(namesOf(membersIn(processes, [root]))).toEqual(['cmd.exe', 'node.exe', 'server.exe']);
});

test("an ended root's children are found, but not the heir of its id, nor that one's", () => {
  const processes = listing(
    [800, 700, '09:00:01', 'node.exe'],
    [700, 5000, '09:10:01', 'notepad.exe'],
    [804, 700, '09:10:02', 'splwow64.exe'],
  );
  expect(namesOf(membersIn(processes, [{ ...root, until: at('09:10:00') }]))).toEqual(['node.exe']);
});

test('whatever starts and ends, and however ids are reused, no stranger is a member', () => {
  const step = fc.record({ actor: fc.nat(7), starts: fc.boolean(), id: fc.nat(7) });
  const history = fc.array(step, { maxLength: 60, size: 'max' });
  const holds = fc.property(history, history, (before, after) => {
    const first = { pid: 0, parentPid: 99, startedAt: 0, executable: '', commandLine: '' };
    const alive = new Map([[0, { ...first, isOurs: false }]]);
    let now = 0;
    const tenure = { pid: -1, from: 0, until: Infinity };
    const play = ({ actor, starts, id }: (typeof before)[number]) => {
      const parent = [...alive.values()][actor % alive.size];
      now++;
      if (starts && !alive.has(id)) {
        alive.set(id, { ...parent, pid: id, parentPid: parent.pid, startedAt: now });
      } else if (!starts && parent.pid !== 0) {
        alive.delete(parent.pid);
        tenure.until = parent.pid === tenure.pid ? Math.min(tenure.until, now) : tenure.until;
      }
    };
    before.forEach(play);
    const pid = [1, 2, 3, 4, 5, 6, 7, 8].find((id) => !alive.has(id))!;
    Object.assign(tenure, { pid, from: ++now });
    alive.set(pid, { ...first, pid, parentPid: 0, startedAt: now, isOurs: true });
    after.forEach(play);

    const members = membersIn([...alive.values()], [tenure]).map(({ pid }) => alive.get(pid)!);
    expect(members.filter(({ isOurs }) => !isOurs)).toEqual([]);
    if (tenure.until === Infinity) {
      expect(members).toContain(alive.get(pid));
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 500 });
});
