/** The versions of a file that changed during its run. */
import type { FileVersion, Run, ScriptRef } from '../engine/engine';
import type { VersionChoice } from '../protocol/requests';
import { shownFigure, sumOf } from '../presentation/shown-figure';
import { scriptsOf } from './documents';
import type { ShownRun } from './painter';

type VersionedScript = ScriptRef & { version: FileVersion };

/** The newest first. Empty for a file that ran in one version. */
export function versionsOf(run: Run, file: string): VersionedScript[] {
  return scriptsOf(run)
    .filter((script): script is VersionedScript => script.file === file && script.version !== null)
    .sort((a, b) => b.version.number - a.version.number);
}

export function describeVersion(
  { run, selection }: ShownRun,
  { script, version }: VersionedScript,
): VersionChoice {
  const { functions } = run.view('scriptHeat', selection, { script });
  return {
    ...version,
    script,
    share: sumOf(functions.map((func) => shownFigure(func, 'cost'))).share,
  };
}
