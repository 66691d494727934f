import type { CallRow, Figure, FunctionRow, GapFigure } from '../engine/engine';
import type { LineDetails, Metric } from '../engine/engine';
import { amountText, costPartsText, counted } from '../presentation/figure-text';
import { INFERRED_NOTE, shareText } from '../presentation/figure-text';
import { PRECISE_COMMAND, REVEAL_COMMAND, type RunPlace } from '../protocol/requests';
import type { RunRef } from '../protocol/runs';
import { blockNote, FIGURE_NAMES, gapSentence } from '../presentation/shown-figure';
import { markIfInferred, offersPrecise } from '../presentation/shown-figure';
import { asMessage, asText, commandLink, list, paragraph } from './markdown';

const TOP_CALLS = 4;
const TOP_ENTRY_POINTS = 3;
/** A row with less than this part of the figure that it belongs to explains nothing. */
const LEAST_PART = 0.02;

const share = (figure: Figure): string => asText(shareText(figure.share));
const aside = (text: string): string => `_${asMessage(text)}_`;

/** `59% (819 samples, 1,126 ms)`. */
export function shareWithSize(figure: Figure, metric: Metric): string {
  return `${shareText(figure.share)} (${sizeText(figure, metric)})`;
}

function sizeText({ samples, value }: Figure, metric: Metric): string {
  const amount = amountText(value, metric);
  return samples === null ? amount : `${counted(samples, 'sample')}, ${amount}`;
}

/** Markdown paragraphs on the part of a function that none of its lines shows. */
export function gapsHover(run: RunRef, { name }: FunctionRow, gaps: GapFigure[]): string[] {
  return [
    ...list(`On no line of **${asText(name)}**`, gaps.map(gapSentence).map(asMessage)),
    ...(offersPrecise(run, gaps) ? [commandLink('Profile again precisely', PRECISE_COMMAND)] : []),
  ];
}

/** Markdown paragraphs. They are few and close, because the editor cuts a hover off at 250 pixels. */
export function lineHover(run: RunRef, details: LineDetails): string[] {
  const { basis, line, function: func, callers, callees, entryPoints, metrics } = details;
  const call = ({ name, script, line, total }: CallRow): string => {
    const place: RunPlace | null = script === null ? null : { run, script, line };
    return `${share(total)} ${place ? commandLink(name, REVEAL_COMMAND, place) : asText(name)}`;
  };
  const least = LEAST_PART * (line.cost ?? line.self).share;
  const notableEntries = entryPoints.filter((entry) => entry.share >= least);
  const calls = (rows: CallRow[], whole: Figure | null): string[] =>
    rows
      .filter(({ total }) => total.share >= LEAST_PART * (whole?.share ?? 0))
      .slice(0, TOP_CALLS)
      .map(call);
  const isBlock = line.endLine > line.line;
  const functionFigures = FIGURE_NAMES.flatMap((name) =>
    func[name] ? `${name} ${share(func[name])}` : [],
  );
  const inMetrics = metrics.map(({ metric, cost, self }) =>
    asText(`${metric.name}: ${shareWithSize(cost ?? self, metric)}`),
  );
  const entries = notableEntries.slice(0, TOP_ENTRY_POINTS).map((entry) => {
    const explanation = entry.explanation ? `: ${asMessage(entry.explanation)}` : '';
    return `In C\\+\\+: ${share(entry)} ${asText(entry.name)}${explanation}`;
  });
  return [
    ...paragraph(headline(details)),
    ...paragraph([
      ...(isBlock ? [aside(blockNote(line))] : []),
      ...(line.inferred ? [aside(INFERRED_NOTE)] : []),
    ]),
    ...paragraph(metrics.length > 1 ? inMetrics : []),
    ...paragraph([...labelled('Calls', calls(callees, line.total)), ...entries]),
    ...paragraph([
      `In **${asText(func.name)}**: ${functionFigures.join(', ')}`,
      ...labelled('Called by', calls(callers, func.total)),
    ]),
    ...basis.notes.map(aside),
  ];
}

function labelled(label: string, items: string[]): string[] {
  return items.length > 0 ? [`${label}: ${items.join(', ')}`] : [];
}

/** `Cost 19%: zod 17%, this line 2%` in own code, and the self figure elsewhere. */
function headline({ basis: { metric }, line, costParts }: LineDetails): string[] {
  const { cost, self, total } = line;
  if (!cost) {
    const totalText = total ? ` · total ${asText(shareWithSize(total, metric))}` : '';
    return [`**Self ${asText(shareWithSize(self, metric))}**${totalText}`];
  }
  const parts = costPartsText(costParts);
  const mark = asText(markIfInferred(line, 'cost'));
  const others = [`self ${share(self)}`, ...(total ? [`total ${share(total)}`] : [])];
  return [
    `**Cost ${mark}${share(cost)}**${parts && asText(`: ${parts}`)}`,
    [asText(sizeText(cost, metric)), ...others].join(' · '),
  ];
}
