/** Finds the file that a user names in a run, and its heat. */
import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError } from '../engine/engine';
import type { Run, ScriptHeat, ScriptRef, Selection } from '../engine/engine';
import { versionText } from '../presentation/figure-text';
import { endsIn, versionAdvice } from './file-versions';

export interface Annotation {
  title: string;
  /** The text that ran. */
  lines: string[];
  heat: ScriptHeat;
  notes: string[];
}

export function annotationOf(run: Run, found: ScriptRef, selection: Selection): Annotation {
  const { script, file, candidates, version } = found;
  const text = run.textOf(script);
  if (text === undefined) {
    const problem = candidates.length > 0 ? 'several files match it' : 'no file here matches it';
    throw new InputError(
      `The profile has no text for ${file}, and ${problem}; use --source-root RECORDED=LOCAL.`,
    );
  }
  const heat = run.view('scriptHeat', selection, { script });
  const { warnings } = run.view('overview', {}, {});
  return {
    title: version ? `${file}, ${versionText(version)}` : file,
    lines: text.replace(/\r?\n$/, '').split(/\r\n|\r|\n/),
    heat,
    notes: [...warnings, ...heat.basis.notes, ...versionAdvice(run, file)],
  };
}

export async function findScript(
  run: Run,
  wanted: string,
  selection: Selection,
): Promise<ScriptRef> {
  const scripts = run.view('shownScripts', selection, {});
  const paths = [wanted, resolve(wanted), await realpath(wanted).catch(() => wanted)];
  const exact = scripts.findLast(({ file, localPath, candidates }) =>
    paths.some((path) => path === file || path === localPath || candidates.includes(path)),
  );
  const bySuffix = scripts.filter(({ file }) => endsIn(file, wanted));
  const files = [...new Set(bySuffix.map(({ file }) => file))];
  if (!exact && files.length > 1) {
    const examples = files.slice(0, 3).join(', ');
    throw new InputError(`${files.length} files end in ${wanted}, such as ${examples}; name one.`);
  }
  const found = exact ?? bySuffix.at(-1);
  if (!found) {
    throw new InputError(
      `No sample fell in ${wanted}; --view lines of report names the hot files.`,
    );
  }
  return found;
}
