/** `--file-version`: choosing among the texts with which one path ran. */
import { InvalidArgumentError } from 'commander';
import { InputError, type Run, type ScriptRef } from '../engine/engine';
import { baseName, timeText } from '../presentation/figure-text';

export interface VersionFlag {
  /** A path or the end of one. Every file with that many versions if absent. */
  file?: string;
  number: number;
}

const NAMED_FILES = 3;
const NAMED_VERSIONS = 10;

export function addVersionChoice(text: string, earlier: VersionFlag[] = []): VersionFlag[] {
  const [, file, number] = /^(?:(.+)=)?([1-9]\d*)$/.exec(text) ?? [];
  if (!number) {
    throw new InvalidArgumentError('Give a number from 1, or a file and one, as in app.js=2.');
  }
  return [...earlier, { file, number: Number(number) }];
}

export function endsIn(path: string, end: string): boolean {
  const slashed = (text: string): string => `/${text.replaceAll('\\', '/').replace(/^\.?\//, '')}`;
  return slashed(path).endsWith(slashed(end));
}

export function chosenVersions(run: Run, choices: VersionFlag[]): Record<string, number> {
  const { scripts } = run.view('overview', {}, {});
  const chosen = choices.flatMap(({ file: wanted, number }) => {
    const found = scripts.filter(
      ({ file, version }) => version?.number === number && endsIn(file, wanted ?? file),
    );
    if (found.length === 0) {
      const advice = versionAdvice(run).at(0) ?? 'Each file ran in one version, so leave it out.';
      throw new InputError(
        `This run has no version ${number} of ${wanted ?? 'any file'}. ${advice}`,
      );
    }
    return found.map(({ file }) => [file, number] as const);
  });
  return Object.fromEntries(chosen);
}

/** Names the versions of each file that has several, or of one file, and says how to choose. */
export function versionAdvice(run: Run, onlyFile?: string): string[] {
  const scripts = run.view('overview', {}, {}).scripts.filter(({ version }) => version);
  const files = [...new Set(scripts.map(({ file }) => file))];
  return files
    .filter((file) => file === (onlyFile ?? file))
    .slice(0, NAMED_FILES)
    .map((file) => {
      const list = versionList(scripts.filter((script) => script.file === file));
      return `Choose a version with --file-version ${baseName(file)}=N: ${list}.`;
    });
}

function versionList(scripts: ScriptRef[]): string {
  const versions = scripts
    .flatMap(({ version }) => version ?? [])
    .sort((a, b) => a.number - b.number);
  const latest = versions.slice(-NAMED_VERSIONS);
  const texts = latest.map(({ number, sinceMs }) => `${number} from ${timeText(sinceMs)}`);
  return (latest.length < versions.length ? ['…', ...texts] : texts).join(', ');
}
