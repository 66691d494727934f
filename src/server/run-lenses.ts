import type { CodeLens, Command } from 'vscode-languageserver';
import type { FigureName, FunctionRow, Metric, ScriptHeat } from '../engine/engine';
import { amountText, counted, shareText, versionText } from '../presentation/figure-text';
import { plainMessage } from '../presentation/message-text';
import { PRECISE_COMMAND, REVEAL_COMMAND, SELECT_VERSION_COMMAND } from '../protocol/requests';
import type { RunPlace } from '../protocol/requests';
import { FIGURE_NAMES, gapSentence, offersPrecise } from '../presentation/shown-figure';
import { shownFigure, shownGaps, shownName, sumOf } from '../presentation/shown-figure';
import { storedSourceOf } from './documents';
import { describeVersion, versionsOf } from './file-versions';
import { isEdited } from './function-edits';
import { shareWithSize } from './line-hover';
import { lensAt, placeLenses, type Canvas, type FunctionLens, type ShownRun } from './painter';

const NAMED_VERSIONS = 2;
/** A function with less than this of the run gets no lens. */
const LEAST_SHARE = 0.005;
/** A smaller part of a function that has no line is left to the tooltip and the hover. */
const LEAST_GAP_PART = 0.1;

/** Short enough for an editor beside the report: `cost 19% (190 samples) · self 2.0% · total 19%`. */
export function functionLenses(canvas: Canvas, shown: ShownRun, heat: ScriptHeat): CodeLens[] {
  const { column } = canvas.settings;
  const shareOf = (func: FunctionRow): number => shownFigure(func, column).share;
  const toLens = (func: FunctionRow): FunctionLens => {
    const gaps = shownGaps(func, column);
    const isMendable = offersPrecise(shown.ref, gaps);
    // That the gutter lacks much of the function matters more than its other figures.
    const unplaced = sumOf(gaps).share;
    const rest =
      isMendable || unplaced >= LEAST_GAP_PART * shareOf(func)
        ? [`${shareText(unplaced)} on no line`]
        : otherFigures(func, column);
    const inFull = figureNamesOf(func).flatMap((name) =>
      func[name] ? `${name} ${shareWithSize(func[name], heat.basis.metric)}` : [],
    );
    const precisely = { title: 'Profile precisely', command: PRECISE_COMMAND };
    return {
      ...func,
      figures: [leadingFigure(func, column, heat.basis.metric), ...rest].join(' · '),
      tooltip: [...inFull, ...gaps.map(gapSentence).map(plainMessage)].join('\n'),
      isStale: isEdited(canvas, shown.run, func, heat.functions),
      action: isMendable ? precisely : undefined,
    };
  };
  const notable = heat.functions.filter((func) => shareOf(func) >= LEAST_SHARE);
  return placeLenses(canvas, notable.sort((a, b) => shareOf(b) - shareOf(a)).map(toLens));
}

/** The one that the gutter shows. */
function leadingFigure(func: FunctionRow, column: FigureName, metric: Metric): string {
  const { share, samples, value } = shownFigure(func, column);
  const size =
    samples === null || metric.unit === 'bytes'
      ? amountText(value, metric)
      : counted(samples, 'sample');
  return `${shownName(func, column)} ${shareText(share)} (${size})`;
}

function otherFigures(func: FunctionRow, column: FigureName): string[] {
  const others = figureNamesOf(func).filter((name) => name !== shownName(func, column));
  return others.flatMap((name) => (func[name] ? `${name} ${shareText(func[name].share)}` : []));
}

/** What an ES module imports is in its cost, but runs without it on the stack, and so has no total. */
function figureNamesOf({ cost, total }: FunctionRow): FigureName[] {
  const lacksImports = cost && total && (total.samples ?? 0) < (cost.samples ?? 0);
  return FIGURE_NAMES.filter((name) => name !== 'total' || !lacksImports);
}

/** At the top of a file that ran in several versions: the one shown, and the way to the others. */
export function versionLenses({ document, script }: Canvas, shown: ShownRun): CodeLens[] {
  const { file, version } = script;
  if (!version) {
    return [];
  }
  const others = versionsOf(shown.run, file).filter((other) => other.script !== script.script);
  const named = others.slice(0, NAMED_VERSIONS).map((other) => describeVersion(shown, other));
  const more = others.length - named.length;
  const otherTexts = named.map(({ number, share }) => `version ${number} took ${shareText(share)}`);
  const parts = [
    `Showing ${versionText(version)}`,
    ...otherTexts,
    ...(more ? [`${more} more`] : []),
  ];
  const commands: Command[] = [
    {
      title: parts.join(' · '),
      tooltip: 'This file changed during the run. Click to choose a version.',
      command: SELECT_VERSION_COMMAND,
      arguments: [file],
    },
  ];
  // Lines that are gone from the file have no place for their heat.
  if (version.number < version.count && !storedSourceOf(document.uri)) {
    const place: RunPlace = { run: shown.ref, script: script.script, line: null };
    commands.push({ title: 'Open it as it ran', command: REVEAL_COMMAND, arguments: [place] });
  }
  return commands.map((command) => lensAt(1, command));
}
