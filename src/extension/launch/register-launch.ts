import * as vscode from 'vscode';
import { DEBUG_TYPE } from '../../protocol/debug';
import { watchAgentRuns } from '../agents/agent-runs';
import { offerMcpServer } from '../agents/offer-mcp-server';
import { registerCompare } from '../compare/register-compare';
import { manageCommands } from '../runs/manage-commands';
import { openCommands } from '../runs/open-commands';
import { RunPresenter } from '../runs/run-presenter';
import { RunStore } from '../runs/run-store';
import { RunsView } from '../runs/runs-view';
import { saveCommands } from '../runs/save-commands';
import type { Services } from '../services';
import { againCommands } from './again-commands';
import { registerCommands, setContext } from '../commands';
import { ConfigurationProvider } from './configuration-provider';
import { launchCommands } from './launch-commands';
import { reportFailure } from '../messages';
import { RecordingReactions } from './recording-reactions';
import { RecordingStatus } from './recording-status';
import { Recordings } from './recordings';
import { Recovery } from './recovery';

/** Everything up to the moment a run is shown: launching, stopping and the list of runs. */
export function registerLaunch(context: vscode.ExtensionContext, services: Services): void {
  const store = new RunStore(context);
  const presenter = new RunPresenter(services, store);
  const recovery = new Recovery(store, presenter);
  const reactions = new RecordingReactions(services, store, presenter, recovery);
  const recordings = new Recordings(context, store, reactions);

  function updateContext(): void {
    setContext('isRecording', recordings.active.length > 0);
    setContext('hasLastLaunch', recordings.lastLaunch !== undefined);
    setContext('hasRuns', store.entries.length > 0);
    setContext('hasBaseline', store.baseline !== undefined);
  }

  context.subscriptions.push(
    store,
    new RunsView(store, services.display),
    new RecordingStatus(recordings),
    watchAgentRuns(store, presenter, services.engine),
    ...offerMcpServer(context, store.root),
    registerCompare({ ...services, store, presenter, recordings }),
    store.onDidChange(updateContext),
    recordings.onDidChange(updateContext),
    vscode.debug.registerDebugConfigurationProvider(DEBUG_TYPE, new ConfigurationProvider()),
    vscode.debug.registerDebugAdapterDescriptorFactory(DEBUG_TYPE, recordings),
    vscode.debug.registerDebugAdapterTrackerFactory(DEBUG_TYPE, recordings),
    ...registerCommands({
      ...launchCommands(context, recordings),
      ...againCommands(store, recordings, services),
      ...openCommands(store, presenter),
      ...manageCommands(store, presenter),
      ...saveCommands(store, services),
      recover: () => recovery.choose(),
    }),
  );
  recovery.resume().catch(reportFailure);
}
