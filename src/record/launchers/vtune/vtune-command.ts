import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseReport, type Report } from '../../../formats/vtune/parse-report';
import { hasReportHeader } from '../../../formats/vtune/report-table';
import { InputError } from '../../../model/input-error';
import type { Progress } from '../../../model/progress';
import type { Invocation } from '../launcher';
import { failureOf, runTool, type ToolResult } from '../../processes/run-tool';

interface Analysis {
  /** What follows `-collect`. */
  arguments: string[];
  /** Whether it samples hardware counters. Only those take an interval and count events. */
  isHardware: boolean;
  hasStacks: boolean;
}

const STOP_TIMEOUT_MS = 30_000;

const ANALYSES = new Map<string, Analysis>([
  [
    'hotspots',
    { arguments: ['hotspots', '-knob', 'sampling-mode=sw'], isHardware: false, hasStacks: true },
  ],
  [
    'hotspots-hw',
    {
      arguments: ['hotspots', '-knob', 'sampling-mode=hw', '-knob', 'enable-stack-collection=true'],
      isHardware: true,
      hasStacks: true,
    },
  ],
  ['uarch-exploration', { arguments: ['uarch-exploration'], isHardware: true, hasStacks: false }],
  ['memory-access', { arguments: ['memory-access'], isHardware: true, hasStacks: false }],
]);

export function findAnalysis(name = 'hotspots'): Analysis {
  const analysis = ANALYSES.get(name);
  if (!analysis) {
    const names = [...ANALYSES.keys()].join(', ');
    throw new InputError(`Heatline has no VTune analysis "${name}"; choose one of ${names}.`);
  }
  return analysis;
}

interface VtuneSetting {
  executable: string;
  analysis: Analysis;
  resultFolder: string;
  /** For the exported reports. */
  folder: string;
  env: NodeJS.ProcessEnv;
}

/** Every `vtune` command line of one recording. */
export class VtuneCommand {
  constructor(readonly setting: VtuneSetting) {}

  /** Finalising is a step of its own, so that no signal meant for the program interrupts it. */
  collecting(program: Invocation, intervalMicroseconds: number): Invocation {
    const { executable, analysis, resultFolder } = this.setting;
    const interval = ['-knob', `sampling-interval=${intervalMicroseconds / 1000}`];
    const command = [
      ...[executable, '-collect', ...analysis.arguments],
      ...(analysis.isHardware ? interval : []),
      ...['-result-dir', resultFolder, '-data-limit=0', '-finalization-mode=none'],
      ...['-quiet', '-no-summary', '-return-app-exitcode'],
      ...['--', ...program.command],
    ];
    return { ...program, command };
  }

  /** If this fails, collection has ended already or the signal that follows will end it. */
  async stop(): Promise<void> {
    await this.run(['-command', 'stop'], { signal: AbortSignal.timeout(STOP_TIMEOUT_MS) });
  }

  async finalise(progress: Progress): Promise<void> {
    if (!existsSync(this.setting.resultFolder)) {
      throw new InputError(
        'VTune collected nothing; mend the cause that it printed, or use another collector.',
      );
    }
    progress.onProgress?.('VTune is finalising its result');
    this.check(await this.run(['-finalize'], progress), 'finalise its result');
  }

  /** Self figures by line. The function tells files of one name apart, where VTune gives it. */
  async exportLines(type: 'hotspots' | 'hw-events', progress: Progress): Promise<Report> {
    return this.exportReport(type, ['-group-by', 'function,source-line'], progress).catch(() => {
      progress.signal?.throwIfAborted();
      return this.exportReport(type, ['-group-by', 'source-line'], progress);
    });
  }

  exportTree(progress: Progress): Promise<Report> {
    return this.exportReport('top-down', [], progress);
  }

  private async exportReport(
    type: string,
    grouping: string[],
    progress: Progress,
  ): Promise<Report> {
    progress.onProgress?.(`VTune is exporting its ${type} report`);
    const path = join(this.setting.folder, `${type}.tsv`);
    const format = ['-format', 'csv', '-csv-delimiter', 'tab', '-report-output', path];
    const options = ['-report', type, ...grouping, '-call-stack-mode', 'all', ...format];
    this.check(await this.run(options, progress), `export its ${type} report`);
    const text = await readFile(path, 'utf8').catch(() => '');
    if (!hasReportHeader(text)) {
      throw new InputError(`VTune's ${type} report is empty; record a program that runs longer.`);
    }
    return parseReport(text, `VTune's ${type} report`);
  }

  private run(options: string[], progress: Progress = {}): Promise<ToolResult> {
    const { executable, resultFolder, folder, env } = this.setting;
    const command = [executable, ...options, '-result-dir', resultFolder, '-quiet'];
    return runTool({ command, cwd: folder, env }, progress.signal);
  }

  private check(result: ToolResult, step: string): void {
    if (!result.succeeded) {
      throw new InputError(
        `VTune could not ${step} (${failureOf(result)}); open ${this.setting.resultFolder} in VTune's own window.`,
      );
    }
  }
}
