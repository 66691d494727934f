import type { Profile, Script } from '../../model/profile';
import { importedModules } from '../texts/imported-modules';
import { withImportsTied } from '../inference/tie-imports';
import { loadTextWithMap } from '../texts/text-with-map';
import type { MapContext } from '../maps/source-map';
import { readSourceFile } from '../paths/disk';
import { isDependency, isJavaScriptFile, locationOfUrl } from '../paths/locations';
import { sampledScripts } from './sampled-scripts';
import { withSupersededMarked } from './superseded';
import { hasRawTicks } from '../resolve/track-traits';

/**
 * Adds to a fresh recording all that it needs from the disk to be read later or elsewhere: the
 * text of sampled scripts, their maps and original sources, and the modules whose code may have
 * been inlined into them. Other scripts lose their text. Nothing is parsed but maps and imports.
 */
export async function captureSources(recorded: Profile): Promise<Profile> {
  const profile = await withImportsTied(withSupersededMarked(recorded));
  const capturedFiles = new Map(profile.capturedFiles);
  const context: MapContext = {
    read(location) {
      const text = capturedFiles.get(location) ?? readSourceFile(location);
      if (text !== undefined) {
        capturedFiles.set(location, text);
      }
      return text;
    },
    cwd: profile.run.cwd,
    relocate: (location) => location,
    // The resolver meets the same problems again, and reports those that affect a figure.
    onProblem: () => undefined,
  };

  const sampled = sampledScripts(profile);
  const scripts = profile.scripts.map((script, index) =>
    sampled.get(index) ? withText(script) : script,
  );
  const needed = new Set(scripts.filter((_, index) => sampled.get(index)));
  if (hasRawTicks(profile)) {
    importsOf([...needed], scripts).forEach((script) => needed.add(script));
  }
  for (const script of needed) {
    loadTextWithMap(script, context).map?.readAll();
  }
  const known = new Set(scripts);
  return {
    ...profile,
    capturedFiles,
    scripts: [
      ...scripts.map((script) => (needed.has(script) ? script : { url: script.url })),
      ...[...needed].filter((script) => !known.has(script)),
    ],
  };
}

function withText(script: Script): Script {
  return { ...script, text: script.text ?? readSourceFile(locationOfUrl(script.url)) };
}

/** A small function can be inlined before it is ever sampled, and then no sample names its file. */
function importsOf(importers: Script[], scripts: Script[]): Script[] {
  const toModule = (script: Script): { location: string; text?: string; script: Script } => ({
    location: locationOfUrl(script.url),
    text: script.text,
    script,
  });
  const modules = new Map(
    scripts
      .filter(({ text }) => text !== undefined)
      .map(toModule)
      .map((module) => [module.location, module]),
  );
  const find = (location: string): ReturnType<typeof toModule> | undefined => {
    if (!modules.has(location) && isJavaScriptFile(location)) {
      modules.set(location, toModule(withText({ url: location })));
    }
    const module = modules.get(location);
    return module?.text === undefined ? undefined : module;
  };
  return importers
    .map(toModule)
    .filter(({ location }) => !isDependency(location))
    .flatMap((importer) => importedModules(importer, find))
    .map(({ script }) => script);
}
