import { readFile, writeFile } from 'node:fs/promises';
import { glob } from 'tinyglobby';

const PACKAGE_FOLDER = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/;

/** The bundles hold other people's code, so its licences have to travel with them. */
export async function writeNotices(bundledFiles: string[], output: string): Promise<void> {
  const folders = new Map<string, string>();
  for (const file of bundledFiles) {
    const match = PACKAGE_FOLDER.exec(file);
    if (match) {
      folders.set(match[1], match[0]);
    }
  }
  const notices: string[] = [];
  for (const [name, folder] of [...folders].sort()) {
    const licences = await glob('licen[cs]e*', {
      cwd: folder,
      absolute: true,
      caseSensitiveMatch: false,
    });
    const texts = await Promise.all(licences.map((path) => readFile(path, 'utf8')));
    notices.push([`== ${name} ==`, ...texts].join('\n\n'));
  }
  await writeFile(output, notices.join('\n\n'));
}
