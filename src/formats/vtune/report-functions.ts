import { FunctionKind, NONE, type FunctionIndex, type ScriptIndex } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import type { ReportRow } from './parse-report';

/** `name url:line:column`, after a tag and a tier mark if V8's own VTune support named it. */
const JAVASCRIPT_LABEL =
  /^(?:[A-Za-z]+:[~^+*]?)?(.*?) ?(?<!\S)((?:[/\\]|[A-Za-z][\w+.-]*:).*):(\d{1,9}):(\d{1,9})$/;
const MAX_LABEL_LENGTH = 2000;
const JAVASCRIPT_FILE = /\.[cm]?[jt]sx?$/i;

/** `scriptOf` is given a whole path where the function's name has one, and else a base name. */
export function addReportedFunction(
  row: ReportRow,
  builder: ProfileBuilder,
  scriptOf: (file: string) => ScriptIndex,
): FunctionIndex {
  const label = row.function.length <= MAX_LABEL_LENGTH && JAVASCRIPT_LABEL.exec(row.function);
  if (label) {
    const [, name, url, line, column] = label;
    return builder.functions.add({
      name: name === '(anonymous)' ? '' : name,
      script: scriptOf(url),
      line: Number(line),
      column: Number(column),
    });
  }
  return builder.functions.add({
    name: row.function || '(unknown function)',
    kind: JAVASCRIPT_FILE.test(row.file) ? FunctionKind.JavaScript : FunctionKind.Native,
    script: row.file === '' ? NONE : scriptOf(row.file),
  });
}
