import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as TypeScript from 'typescript';

const PUBLIC_FILES = ['api.entry', 'public-types'];

/** Each file is declared on its own, with no type check, which takes milliseconds. */
export async function writeLibraryTypes(folder: string): Promise<void> {
  // Through `import`, tsx would first transform the compiler's nine megabytes.
  const typescript = createRequire(__filename)('typescript') as typeof TypeScript;
  await mkdir(folder, { recursive: true });
  for (const name of PUBLIC_FILES) {
    const source = await readFile(join('src', 'api', `${name}.ts`), 'utf8');
    const { outputText, diagnostics = [] } = typescript.transpileDeclaration(source, {});
    if (diagnostics.length > 0) {
      const reason = typescript.flattenDiagnosticMessageText(diagnostics[0].messageText, '\n');
      throw new Error(`src/api/${name}.ts cannot be declared on its own: ${reason}`);
    }
    await writeFile(join(folder, `${name}.d.ts`), outputText);
  }
}
