import { join as shellLine } from 'shlex';
import type {
  ElsewhereRow,
  Finding,
  Metric,
  NamedFigure,
  OwnLineRow,
  WaitRow,
} from '../../engine/engine';
import {
  amountText,
  costPartsText,
  counted,
  findingLead,
  INFERRED_MARK,
  recordingText,
  shareText,
  timeText,
  valueText,
} from '../../presentation/figure-text';
import { printable } from '../../presentation/listing-text';
import { waitRemarks, waitsText } from '../../presentation/wait-text';
import { linesText, relativePlace } from '../output';
import type { Explanation } from './explanation';
import { fitted } from './fit';

const SHARE_WIDTH = 6;
const UNDER_SHARE = ' '.repeat(SHARE_WIDTH + 2);

export function explanationText(explanation: Explanation): string {
  return fitted(explanation, render);
}

function render(explanation: Explanation): string {
  const { basis, waits, lines, unplaced, findings, cautions, next } = explanation;
  const command = next.command.length > 0 ? [`  ${shellLine(next.command)}`] : [];
  const paragraphs = [
    headLines(explanation),
    longestWaitsText(waits ?? []),
    costliestText(lines, basis.metric),
    unplacedText(unplaced, basis.metric),
    titled('Findings:', findings.map(findingText)),
    titled(
      'Unknown or doubtful:',
      cautions.map((caution) => `  - ${caution}`),
    ),
    [`Next: ${next.why}`, ...command],
  ];
  return paragraphs
    .filter((paragraph) => paragraph.length > 0)
    .map((paragraph) => paragraph.map(printable).join('\n'))
    .join('\n\n');
}

function titled(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [title, ...lines] : [];
}

function headLines(explanation: Explanation): string[] {
  const { title, overview, basis, spending, waits } = explanation;
  const others = overview.metrics.filter(
    ({ name, isWaiting }) => name !== basis.metric.name && !(isWaiting && waits),
  );
  const partText = ({ name, share }: NamedFigure): string => `${name} ${shareText(share)}`;
  return [
    overview.durationMs > 0 ? `${title}: ${timeText(overview.durationMs)}` : title,
    ...recordingText(overview),
    totalText(explanation),
    ...(spending.length > 0 ? [`Of that: ${spending.map(partText).join(', ')}.`] : []),
    ...(others.length > 0
      ? [`The run has other metrics too: ${others.map(({ name }) => name).join(', ')}.`]
      : []),
  ];
}

function totalText({ overview, basis, waitingMs }: Explanation): string {
  const { busyValue, metric, totalSamples, idleSamples } = basis;
  if (waitingMs === null) {
    return `In all: ${amountText(busyValue, metric)}.`;
  }
  const { length } = overview.threads;
  const who = length > 1 ? `Its ${length} threads together were` : 'It was';
  const samples =
    totalSamples === null ? '' : ` (${counted(totalSamples - (idleSamples ?? 0), 'sample')})`;
  const waiting = waitingMs > 0 ? `waiting for ${timeText(waitingMs)}, and ` : '';
  return `${who} ${waiting}busy for ${timeText(busyValue)}${samples}.`;
}

export function longestWaitsText(waits: WaitRow[]): string[] {
  const waitText = (row: WaitRow): string[] => [
    `  ${linesText(row)}  (${[waitsText(row), ...waitRemarks(row)].join('; ')})`,
    ...(row.text ? [UNDER_SHARE + row.text] : []),
  ];
  return titled('Your lines that waited longest:', waits.flatMap(waitText));
}

export function costliestText(lines: OwnLineRow[], metric: Metric): string[] {
  return titled(
    'Your costliest lines:',
    lines.flatMap((line) => costlyLineText(line, metric)),
  );
}

/** Two lines of text: the figures and the place, and under them the source. */
function costlyLineText(line: OwnLineRow, metric: Metric): string[] {
  const { cost, inferred, costParts, text } = line;
  const share = (inferred ? INFERRED_MARK : '') + shareText(cost?.share ?? 0);
  const parts = costPartsText(costParts);
  const amount = valueText(cost?.value ?? 0, metric) + (parts && `: ${parts}`);
  return [
    `${share.padStart(SHARE_WIDTH)}  ${linesText(line)}  (${amount})`,
    ...(text ? [UNDER_SHARE + text] : []),
  ];
}

export function unplacedText(rows: ElsewhereRow[], metric: Metric): string[] {
  const rowText = ({ share, place, value, name }: ElsewhereRow): string => {
    const start = place ? relativePlace(place) : '';
    return `${shareText(share).padStart(SHARE_WIDTH)}  ${start}  (${valueText(value, metric)} in ${name})`;
  };
  return titled('Your functions whose cost has no line, by where they start:', rows.map(rowText));
}

function findingText({ figure, text, from }: Finding): string {
  const place = from ? ` ${findingLead(from)} ${linesText(from)}.` : '';
  return `${shareText(figure.share).padStart(SHARE_WIDTH)}  ${text}${place}`;
}
