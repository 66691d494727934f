import { writeAtomically } from '../io/write-atomically';

/**
 * A spreadsheet runs a cell as a formula if it starts with one of these, even after white space.
 */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;

/** The first row's keys are the header. Text stays text in a spreadsheet, and numbers numbers. */
export async function writeCsv(
  rows: Record<string, string | number | null>[],
  path: string,
): Promise<void> {
  const { stringify } = await import('csv-stringify/sync');
  const text = stringify(rows, {
    header: rows.length > 0,
    // Where the list separator is a semicolon, one would otherwise start a new cell.
    quoted_match: /[;\t]/,
    cast: { string: (value) => (FORMULA.test(value) ? `'${value}` : value) },
  });
  await writeAtomically(path, text);
}
