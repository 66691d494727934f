import { dirname, isAbsolute, resolve } from 'node:path';
import * as vscode from 'vscode';
import { MEASURE_NAMES } from '../../catalog/measures';
import { DEBUG_TYPE, type Attributes, type LaunchAttributes } from '../../protocol/debug';
import { pickAttachTarget } from './attach-target';
import { currentFileTarget, projectTargets, toLaunchJson } from './launch-targets';
import { CONSOLE_STAYS_CLOSED, FROM_SETTINGS } from './launcher';
import { reportFailure } from '../messages';

type Configuration = vscode.DebugConfiguration;
type Folder = vscode.WorkspaceFolder | undefined;

/** Fills in what a configuration leaves out, whether it comes from launch.json or from a menu. */
export class ConfigurationProvider implements vscode.DebugConfigurationProvider {
  async provideDebugConfigurations(folder: Folder): Promise<Configuration[]> {
    const targets = folder ? await projectTargets(folder.uri) : [];
    const currentFile = { request: 'launch', name: 'current file', program: '${file}' } as const;
    const first = targets.slice(0, 1).map(({ attributes }) => attributes);
    return [...first, currentFile].map((attributes) => toLaunchJson(attributes, folder));
  }

  async resolveDebugConfiguration(
    _folder: Folder,
    configuration: Configuration,
  ): Promise<Configuration | undefined> {
    try {
      return await withTarget(configuration);
    } catch (error) {
      reportFailure(error);
      return undefined;
    }
  }

  resolveDebugConfigurationWithSubstitutedVariables(
    folder: Folder,
    configuration: Configuration,
  ): Configuration {
    const attributes = configuration as Attributes;
    if (attributes.request === 'attach') {
      return { ...CONSOLE_STAYS_CLOSED, ...configuration };
    }
    return {
      ...CONSOLE_STAYS_CLOSED,
      ...launchDefaults(folder),
      [FROM_SETTINGS]: ['runtimeExecutable', 'vtunePath'].filter((key) => !(key in configuration)),
      ...configuration,
      ...workingFolder(attributes, folder),
    };
  }
}

async function withTarget(configuration: Configuration): Promise<Configuration | undefined> {
  // F5 with no launch.json gives an empty configuration.
  if (!configuration.request) {
    const target = await currentFileTarget();
    return target && { ...configuration, type: DEBUG_TYPE, ...target.attributes };
  }
  if (configuration.request === 'attach' && !configuration.processId && !configuration.port) {
    // The adapter names a measure that does not exist.
    const wanted: unknown[] = [configuration.measure].flat();
    const known = MEASURE_NAMES.filter((name) => wanted.includes(name));
    const target = await pickAttachTarget(known.length > 0 ? known : undefined);
    return target && { ...configuration, ...target };
  }
  return configuration;
}

export function launchDefaults(folder: Folder): Partial<LaunchAttributes> {
  const settings = vscode.workspace.getConfiguration('heatline', folder);
  return {
    collector: settings.get('collector'),
    console: settings.get('console'),
    runtimeExecutable: settings.get<string>('nodePath') || undefined,
    vtunePath: settings.get<string>('vtunePath') || undefined,
  };
}

/** A value of the wrong type is left as it is, for the adapter to name. */
function workingFolder(
  { cwd, program }: LaunchAttributes,
  folder: Folder,
): Partial<LaunchAttributes> {
  const besideProgram = typeof program === 'string' && isAbsolute(program) ? dirname(program) : '';
  const base = folder?.uri.fsPath ?? besideProgram;
  return cwd === undefined || typeof cwd === 'string' ? { cwd: resolve(base, cwd ?? '') } : {};
}
