import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { describeNode } from '../../../formats/v8-log/folder/describe-launch';
import { recordedLogs } from '../../../formats/v8-log/folder/log-name';
import type { LoggedScript } from '../../../formats/v8-log/code/logged-script';
import { readWithoutTicks } from '../../../formats/v8-log/code/read-without-ticks';
import type { Report } from '../../../formats/vtune/parse-report';
import { addReportedFunction } from '../../../formats/vtune/report-functions';
import { InputError } from '../../../model/input-error';
import type { Profile } from '../../../model/profile';
import { ProfileBuilder } from '../../../model/profile-builder';
import type { Progress } from '../../../model/progress';
import { readAddonRecords, scriptFinder } from './addon-records';
import { mergeReports } from './merge-reports';
import type { VtuneCommand } from './vtune-command';

/** User-mode sampling takes no interval from its user. */
const USER_MODE_INTERVAL_MICROSECONDS = 10_000;

/** Turns VTune's result into a profile, by way of its reports. */
export async function readResult(vtune: VtuneCommand, progress: Progress): Promise<Profile> {
  const { analysis, folder, resultFolder } = vtune.setting;
  const builder = new ProfileBuilder('recorded');
  await vtune.finalise(progress);
  const lines = await vtune.exportLines('hotspots', progress);
  const events = analysis.isHardware
    ? await orWarn(vtune.exportLines('hw-events', progress), builder)
    : undefined;
  // Only a function's name ties a line to its place in the tree.
  const hasTree = analysis.hasStacks && lines.rows.some((row) => row.function !== '');
  const tree = hasTree ? await orWarn(vtune.exportTree(progress), builder) : undefined;

  builder.run.resultFolder = resultFolder;
  if (!analysis.isHardware) {
    builder.run.intervalMicroseconds = USER_MODE_INTERVAL_MICROSECONDS;
  }
  const records = await readAddonRecords(folder);
  for (const source of [records, lines, events, tree]) {
    source?.warnings.forEach((warning) => builder.warn(warning));
  }
  const logged = await readLoggedScripts(folder, builder);
  const scriptOf = scriptFinder(
    records.paths,
    (url) => logged.get(url)?.index ?? builder.addScript({ url }),
    builder,
  );
  const lineReports = events ? [lines, events] : [lines];
  mergeReports(lineReports, tree, builder, (row) => addReportedFunction(row, builder, scriptOf));
  return builder.build();
}

/** A run is worth saving without this report. */
async function orWarn(
  report: Promise<Report>,
  builder: ProfileBuilder,
): Promise<Report | undefined> {
  try {
    return await report;
  } catch (error) {
    if (!(error instanceof InputError)) {
      throw error;
    }
    builder.warn(error.message);
    return undefined;
  }
}

/** By URL. VTune's lines are those of the text that ran, which a runner such as ts-node makes. */
async function readLoggedScripts(
  folder: string,
  builder: ProfileBuilder,
): Promise<Map<string, LoggedScript>> {
  const scripts = new Map<string, LoggedScript>();
  for (const { file } of recordedLogs(await readdir(folder))) {
    const log = await readWithoutTicks(join(folder, file), builder);
    describeNode(builder, log);
    for (const script of log.loggedScripts) {
      scripts.set(script.url, script);
    }
  }
  return scripts;
}
