// The stand-in's reading of Intel's rules: the latest load that covers an address is the method
// there, an inline load refines its parent, and a line table's offsets are the ends of ranges.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const UNKNOWN = { name: '[Outside any known module]' };

export function readEvents(path) {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}

/** Gives the loads that ever covered an address. Few addresses are distinct. */
function loadFinder(loads) {
  const found = new Map();
  return (address) => {
    if (!found.has(address)) {
      const covers = (load) => load.address <= address && address < load.address + load.size;
      found.set(address, loads.filter(covers));
    }
    return found.get(address);
  };
}

function framesAt(loadsAt, address, time) {
  const covering = loadsAt(address).filter((load) => load.time <= time);
  const frames = [];
  let load = covering.findLast(({ parent }) => parent === 0);
  for (; load; load = covering.find(({ parent }) => parent === load.id)) {
    const line = load.lines.find(({ end }) => address - load.address < end)?.line;
    frames.push({ name: load.name, file: load.file, line });
  }
  return frames;
}

/** `text` is from `perf script`. Stacks come outermost first, and times are in seconds. */
export function resolveSamples(text, folder) {
  const finders = new Map();
  const samples = text.trim().split(/\n\s*\n/);
  return samples.map((sample) => {
    const [pid, time, period, event, ...addresses] = sample.trim().split(/\s+/);
    if (!finders.has(pid)) finders.set(pid, loadFinder(readEvents(join(folder, `${pid}.jsonl`))));
    const [leaf = [], ...callers] = addresses.map((hex, depth) =>
      framesAt(finders.get(pid), parseInt(hex, 16) - Math.sign(depth), parseFloat(time)),
    );
    const isTime = event.startsWith('cpu-clock');
    const stack = [...callers.reverse().flat(), ...(leaf.length > 0 ? leaf : [UNKNOWN])];
    return { isTime, value: isTime ? period / 1e9 : Number(period), stack };
  });
}
