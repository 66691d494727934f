import { basename } from 'node:path';
import { listOfNames } from '../model/list-of-names';

/**
 * The warnings of several files that open as one run. A sentence that holds for only some of them
 * starts with their names, or it would be taken for a fact of the whole run.
 */
export function warningsOfFiles(files: { path: string; warnings: string[] }[]): string[] {
  const namesOfSentence = new Map<string, string[]>();
  for (const { path, warnings } of files) {
    for (const sentence of warnings) {
      const names = namesOfSentence.get(sentence) ?? [];
      names.push(basename(path));
      namesOfSentence.set(sentence, names);
    }
  }
  return [...namesOfSentence].map(([sentence, names]) => {
    const isClear = names.length === files.length || sentence.includes(`${names[0]} `);
    return isClear ? sentence : `${listOfNames(names)}: ${sentence}`;
  });
}
