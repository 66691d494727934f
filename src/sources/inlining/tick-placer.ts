/**
 * Up to Node 24, a tick in inlined code stays on the caller but carries the callee's line, with no
 * word of which file that line is in. This finds such ticks and, where only one callee can have
 * had the line, gives them back to it.
 */
import { LineGap } from '../../model/profile';
import type { RanFunction, RanPlace } from '../resolve/ran-code';
import type { TrackTraits } from '../resolve/track-traits';
import type { Callees } from './callees';

/** How many calls deep to look. Each level brings more callees that merely share the line. */
const DEEPEST_INLINING = 3;
/** V8 inlines up to 460 bytes of bytecode. This many characters leave room for comments. */
const LONGEST_INLINED_FUNCTION = 8000;

/**
 * How a callee is reached from the sampled function. `via` is the call before it, and is absent if
 * the callee is called directly or can be reached in several ways.
 */
interface Route {
  callee: RanFunction;
  via?: Route;
}

export class TickPlacer {
  constructor(private readonly callees: Callees) {}

  /** For each of the function's places, the frames that it stands for, outermost first. */
  place(func: RanFunction, places: RanPlace[], traits: TrackTraits): RanPlace[][] {
    const lines = places.filter(isTick).map(({ line }) => line);
    const foreignLines = lines.filter((line) => !mayOwn(func, line));
    const routes = foreignLines.length > 0 ? this.routesFrom(func) : [];
    const found = new Map(foreignLines.map((line) => [line, onlyRouteTo(line, routes)]));
    const inlined = [...found.values()].flatMap((route) => route?.callee ?? []);

    return places.map((place) => {
      if (!isTick(place)) {
        return [place];
      }
      const { line } = place;
      const route = found.get(line);
      if (route) {
        return [unplaced(func), ...callersOf(route).map((via) => unplaced(via)), at(route, line)];
      }
      if (line === func.line && this.distrustsFirstLine(func, traits)) {
        return [unplaced(func, LineGap.NoPositionTable)];
      }
      // A callee that is known to be inlined may have the same line in another file.
      const isShared = inlined.some((other) => other.script !== func.script && owns(other, line));
      if (found.has(line) || isShared) {
        return [unplaced(func, LineGap.InlinedCode)];
      }
      return [place];
    });
  }

  /**
   * Whether ticks on the function's first line may belong to other lines. V8 puts a tick there when
   * Maglev compiled the function and kept no positions.
   */
  private distrustsFirstLine(
    { script, code, line }: RanFunction,
    { hasBlindMaglev }: TrackTraits,
  ): boolean {
    const endOfLine = script?.outline?.lines.spanOf(line).end ?? 0;
    if (hasBlindMaglev === undefined) {
      // The Node version is unknown, so judge by the code: if the function has a loop further down,
      // time on its first line is more likely to be that loop's.
      const contents = code?.kind === 'function' ? script?.outline?.contentsOf(code) : undefined;
      return contents !== undefined && (contents.firstLoop ?? 0) >= endOfLine;
    }
    const hasMoreLines = !code || code.end > endOfLine;
    return hasMoreLines && hasBlindMaglev;
  }

  private routesFrom(caller: RanFunction): Route[] {
    const routes = new Map<RanFunction, Route>();
    let level: Route[] = [{ callee: caller }];
    for (let depth = 0; depth < DEEPEST_INLINING; depth++) {
      const next = new Map<RanFunction, Route>();
      for (const via of level) {
        for (const callee of this.callees.of(via.callee)) {
          if (callee !== caller && !routes.has(callee) && canBeInlined(callee)) {
            next.set(callee, { callee, via: depth === 0 || next.has(callee) ? undefined : via });
          }
        }
      }
      level = [...next.values()];
      level.forEach((route) => routes.set(route.callee, route));
    }
    return [...routes.values()];
  }
}

/** A tick has a line and no column. A place with a column has another source, such as an import. */
function isTick({ line, column }: RanPlace): boolean {
  return line !== 0 && column === 0;
}

function owns({ script, code }: RanFunction, line: number): boolean {
  return code !== undefined && script?.outline?.ownsLine(code, line) === true;
}

/** Without its code, all that is known of a function is where it starts. */
function mayOwn(func: RanFunction, line: number): boolean {
  if (func.code) {
    return owns(func, line);
  }
  return line >= func.line && func.script?.outline?.hasCodeOn(line) !== false;
}

function canBeInlined({ code }: RanFunction): boolean {
  return !code || (code.kind === 'function' && code.end - code.start <= LONGEST_INLINED_FUNCTION);
}

/**
 * The route to the one callee that has code on `line`. If several have, but all lie inside one of
 * them, as the callback does in `const f = (a) => a.map((x) => x * 2)`, the outermost gets the
 * line.
 */
function onlyRouteTo(line: number, routes: Route[]): Route | undefined {
  const fitting = routes.filter(({ callee }) => owns(callee, line));
  return fitting.find((outer) => fitting.every(({ callee }) => isWithin(callee, outer.callee)));
}

function isWithin({ script, code }: RanFunction, outer: RanFunction): boolean {
  if (script !== outer.script || !code || !outer.code) {
    return false;
  }
  return code.start >= outer.code.start && code.end <= outer.code.end;
}

function callersOf(route: Route): RanFunction[] {
  const callers: RanFunction[] = [];
  for (let via = route.via; via; via = via.via) {
    callers.unshift(via.callee);
  }
  return callers;
}

function at({ callee }: Route, line: number): RanPlace {
  return { func: callee, line, column: 0, lineGap: LineGap.None };
}

function unplaced(func: RanFunction, lineGap = LineGap.None): RanPlace {
  return { func, line: 0, column: 0, lineGap };
}
