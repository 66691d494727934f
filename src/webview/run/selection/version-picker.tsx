import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { baseName, versionText } from '../../../presentation/figure-text';
import { withVersion } from '../../../protocol/report';
import { Dropdown } from '../../controls/fields';
import { useRun } from '../run-context';

/** For files that changed during the run. It is absent if none did. */
export function VersionPicker(): VNode | null {
  const { overview, selection, select } = useRun();
  const [chosenFile, setChosenFile] = useState<string>();
  const versions = overview.scripts
    .flatMap(({ file, version }) => (version ? { file, ...version } : []))
    .sort((a, b) => b.number - a.number);
  const files = [...new Set(versions.map(({ file }) => file))];
  const file = files.find((each) => each === chosenFile) ?? files.at(0);
  if (file === undefined) {
    return null;
  }
  const ofFile = versions.filter((version) => version.file === file);
  const { count } = ofFile[0];
  const choose = (number: number): void =>
    select(withVersion(selection, file, ofFile[count - number]));

  return (
    <div class="field">
      {files.length === 1 ? (
        <span title={file}>{baseName(file)}</span>
      ) : (
        <Dropdown
          label="File that ran in several versions"
          value={file}
          options={files.map((each) => [each, distinctName(each, files)])}
          onChange={setChosenFile}
        />
      )}
      <Dropdown
        label={`Version of ${baseName(file)}`}
        value={String(selection.versions?.[file] ?? count)}
        options={ofFile.map((version) => [String(version.number), versionText(version)])}
        onChange={(value) => choose(Number(value))}
      />
    </div>
  );
}

function distinctName(file: string, files: string[]): string {
  const name = baseName(file);
  return files.some((other) => other !== file && baseName(other) === name) ? file : name;
}
