import { describeNode } from '../../formats/v8-log/folder/describe-launch';
import { LogFile } from '../../formats/v8-log/folder/log-file';
import { cutRegion } from '../../formats/v8-log/folder/logged-regions';
import { LOG_KNOWLEDGE } from '../../formats/v8-log/log-reader';
import { NativeSymbols } from '../../formats/v8-log/native/native-symbols';
import type { Profile, RunInfo } from '../../model/profile';
import { ProfileBuilder } from '../../model/profile-builder';
import { SampleList } from '../../model/sample-list';
import { captureSources } from '../../sources/capture/capture-sources';

const INCOMPLETE =
  "This profile stops short, because V8's log fell silent: the recording ended, or the program started a CPU profile of its own.";

/** Cuts profiles from the log of this thread. Each part of the log is read only once. */
export class LoggedProfiles {
  private readonly builder = new ProfileBuilder('recorded');
  private readonly file: LogFile;
  private readonly thread = this.builder.addThread({ name: 'main' }, LOG_KNOWLEDGE);
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(private readonly descriptor: number) {
    this.file = new LogFile(this.builder, new NativeSymbols(), performance.timeOrigin);
  }

  profileOf(id: number, run: Partial<RunInfo>, isWhole: boolean): Promise<Profile> {
    const profile = this.lastTurn.then(() => this.cut(id, run, isWhole));
    this.lastTurn = profile.catch(() => undefined);
    return profile;
  }

  private async cut(id: number, run: Partial<RunInfo>, isWhole: boolean): Promise<Profile> {
    const { builder, thread, file } = this;
    const { reader } = file;
    await file.readMore(this.descriptor);
    describeNode(builder, reader.log);
    const { name = 'main', process: processName, pid, entry } = reader.log.mark ?? {};
    thread.info = { name, process: processName, pid, entry };
    thread.samples = new SampleList();
    const region = reader.regions.find(id, reader.endTime);
    if (region) {
      cutRegion(await reader.samples(), region, thread.samples);
    }
    const profile = builder.build();
    const facts = { collector: 'precise', cwd: process.cwd(), platform: process.platform };
    return captureSources({
      ...profile,
      run: { ...profile.run, ...facts, ...run },
      warnings: isWhole && region ? profile.warnings : [...profile.warnings, INCOMPLETE],
    });
  }
}
