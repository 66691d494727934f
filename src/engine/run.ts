import { assemblyView } from '../analysis/views/lines/machine-code';
import { ProfileViews } from '../analysis/profile-views';
import { selectedProfile } from '../analysis/slice/selected-profile';
import type { Assembly, Selection, ViewAnswer, ViewName, ViewQuery } from '../analysis/view-types';
import { writeCsv } from '../formats/csv/write-csv';
import { exportProfile } from '../formats/export-profile';
import { writeRun } from '../formats/run-file/write-run';
import type { Profile, ScriptIndex } from '../model/profile';
import { csvRows } from './csv-rows';
import type { FlatRow } from './flat-figures';
import { sourceFreeName, withoutPattern, type Renamer } from './source-free-names';
import { withoutSources } from './without-sources';

export type ExportFormat = 'cpuprofile' | 'pprof' | 'csv' | 'heatline' | 'heatline-without-sources';

/** An open profile. It never changes: a live recording gives a new one for each look. */
export class Run {
  readonly views: ProfileViews;

  /** `recorded` is the profile as it was read, and `resolved` the same in its original files. */
  constructor(
    readonly title: string,
    private readonly recorded: Profile,
    private readonly resolved: Profile,
  ) {
    this.views = new ProfileViews(resolved);
  }

  view<Name extends ViewName>(
    name: Name,
    selection: Selection,
    query: ViewQuery<Name>,
  ): ViewAnswer<Name> {
    return this.views.view(name, selection, query);
  }

  /** The text that the script's line numbers refer to. */
  textOf(script: ScriptIndex): string | undefined {
    return this.resolved.scripts.at(script)?.text;
  }

  lineOf(script: ScriptIndex, line: number): string | undefined {
    return this.views.index.textLines(script)?.at(line - 1);
  }

  async assembly(selection: Selection, script: ScriptIndex, line: number): Promise<Assembly> {
    // Loading the disassembler compiles its WebAssembly, which no other view should wait for.
    const { disassemble } = await import('./disassemble');
    return assemblyView(this.views.slice(selection), { script, line }, disassemble);
  }

  /** A `.heatline` file holds the whole run; the other formats hold the selection, and no source. */
  async export(
    selection: Selection,
    format: ExportFormat,
    path: string,
    title?: string,
  ): Promise<void> {
    const titled = (profile: Profile): Profile =>
      title === undefined ? profile : { ...profile, run: { ...profile.run, title } };
    // Another tool's profile whose sources were not found has only the names that it came with.
    const rename = hasSources(this.resolved) ? sourceFreeName : withoutPattern;
    switch (format) {
      case 'heatline':
        return writeRun(titled(withSources(this.recorded, this.resolved)), path);
      case 'heatline-without-sources':
        return writeRun(titled(withoutSources(this.resolved)), path);
      case 'csv':
        return writeCsv(
          csvRows(this.views, selection).map((row) => renamed(row, rename)),
          path,
        );
      default:
        return exportProfile(
          withoutSources(selectedProfile(this.views.slice(selection)), rename),
          format,
          path,
        );
    }
  }
}

/**
 * A recording holds its own sources. Another tool's profile took them from this disk, so it is saved
 * as it is shown. If none was found, it stays as it was read, for a machine that has them.
 */
function withSources(recorded: Profile, resolved: Profile): Profile {
  if (recorded.run.origin === 'recorded' || !hasSources(resolved)) {
    return recorded;
  }
  return {
    ...resolved,
    scripts: resolved.scripts.map(({ url, file, text }) => ({ url, file, text })),
  };
}

function renamed(row: FlatRow, rename: Renamer): FlatRow {
  const file = typeof row.file === 'string' ? row.file : undefined;
  return typeof row.name === 'string'
    ? { ...row, name: rename(row.name, file) || '(anonymous)' }
    : row;
}

function hasSources({ run, scripts }: Profile): boolean {
  return run.origin === 'recorded' || scripts.some(({ text }) => text !== undefined);
}
