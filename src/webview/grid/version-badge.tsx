import { createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { versionText } from '../../presentation/figure-text';
import type { ScriptRef } from '../../protocol/views';

/** The scripts that rows refer to. A comparison has none, as it shows only newest versions. */
export const ScriptsContext = createContext<ScriptRef[]>([]);

/** Marks a row whose line numbers are those of an older version of its file. */
export function VersionBadge({ script = null }: { script?: number | null }): VNode | null {
  const scripts = useContext(ScriptsContext);
  const version = script === null ? null : scripts.at(script)?.version;
  if (!version || version.number === version.count) {
    return null;
  }
  return (
    <span class="badge" title={`The file changed during the run; this is ${versionText(version)}`}>
      version {version.number}
    </span>
  );
}
