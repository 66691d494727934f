/** An explanation fits one screen, and one small answer to an agent, whatever the run holds. */
import type { NamedFigure } from '../../engine/engine';
import { counted } from '../../presentation/figure-text';
import { clipped } from '../output';
import type { Explanation } from './explanation';

const MOST_BYTES = 4000;

interface Room {
  /** Of each list. */
  rows: number;
  /** Of each name, path and line of source. A sentence gets four times as many. */
  characters: number;
}

/** From the roomiest. The last fits even if every character takes six bytes, as `\u0001` does in JSON. */
const ROOMS: Room[] = [
  { rows: 6, characters: 120 },
  { rows: 4, characters: 100 },
  { rows: 3, characters: 80 },
  { rows: 2, characters: 60 },
  { rows: 1, characters: 60 },
  { rows: 1, characters: 10 },
];

export function fitted(
  explanation: Explanation,
  render: (shortened: Explanation) => string,
): string {
  const texts = ROOMS.map((room) => render(shortened(explanation, room)));
  return texts.find((text) => Buffer.byteLength(text) < MOST_BYTES) ?? texts[texts.length - 1];
}

function shortened(explanation: Explanation, { rows, characters }: Room): Explanation {
  const { title, spending, waits, lines, unplaced, findings, cautions, next } = explanation;
  const word = (text: string): string => clipped(text, characters);
  const sentence = (text: string): string => clipped(text, 4 * characters);
  const parts = (figures: NamedFigure[], most: number): NamedFigure[] =>
    withRestAsOne(figures, most).map((part) => ({ ...part, name: word(part.name) }));
  const unsaid = cautions.length - rows;
  const fitsCommand = next.command.join(' ').length <= 4 * characters;
  return {
    ...explanation,
    title: word(title),
    spending: parts(spending, rows + 2),
    waits:
      waits &&
      waits.slice(0, rows).map((wait) => ({
        ...wait,
        file: sentence(wait.file),
        text: wait.text && word(wait.text),
        waitedFor: wait.waitedFor.map((callee) => ({ ...callee, name: word(callee.name) })),
      })),
    lines: lines.slice(0, rows).map((line) => ({
      ...line,
      name: word(line.name),
      file: sentence(line.file),
      text: line.text && word(line.text),
      costParts: parts(line.costParts, Math.min(rows, 3)),
    })),
    unplaced: unplaced.slice(0, rows).map(({ name, place, ...row }) => ({
      ...row,
      name: word(name),
      place: place && { ...place, file: place.file && sentence(place.file) },
    })),
    findings: findings.slice(0, rows).map(({ text, from, ...finding }) => ({
      ...finding,
      text: sentence(text),
      from: from && { ...from, file: from.file && sentence(from.file) },
    })),
    cautions: [
      ...cautions.slice(0, rows).map(sentence),
      ...(unsaid > 0 ? [`"heatline report" gives ${counted(unsaid, 'more caution')}.`] : []),
    ],
    // Half a command would be worse than none.
    next: { why: sentence(next.why), command: fitsCommand ? next.command : [] },
  };
}

function withRestAsOne(figures: NamedFigure[], most: number): NamedFigure[] {
  const rest = figures.slice(most);
  if (rest.length === 0) {
    return figures;
  }
  const others = {
    name: 'others',
    samples: null,
    value: rest.reduce((sum, { value }) => sum + value, 0),
    share: rest.reduce((sum, { share }) => sum + share, 0),
  };
  return [...figures.slice(0, most), others];
}
