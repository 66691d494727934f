import type * as vscode from 'vscode';
import { ServerConnection } from './client/server-connection';
import { ServerEngine } from './client/server-engine';
import { readServerSettings } from './client/server-settings';
import { registerCommands } from './commands';
import { HeatDisplay } from './heat/heat-display';
import { registerHeat } from './heat/register-heat';
import { rememberHeat } from './heat/remember-heat';
import { registerLaunch } from './launch/register-launch';
import { registerTests } from './launch/test-lenses';
import { openManual } from './manual';
import { registerReports } from './report/register-reports';
import { ServerNavigator } from './documents/source-navigator';

export function activate(context: vscode.ExtensionContext): void {
  const server = new ServerConnection(context.asAbsolutePath('dist/server.js'), {
    settings: readServerSettings({ column: 'cost', visible: true }),
    held: [],
    shown: null,
  });
  const engine = new ServerEngine(server);
  const display = new HeatDisplay(server, engine);
  server.onCrashLoop(() => display.clear());
  const navigator = new ServerNavigator(server, display);
  const reports = registerReports(context, { engine, display, navigator });
  const services = { engine, display, navigator, reports };

  context.subscriptions.push(server, display, registerHeat(server, services));
  context.subscriptions.push(rememberHeat(display, context.workspaceState));
  context.subscriptions.push(...registerTests(server));
  context.subscriptions.push(
    ...registerCommands({ openManual: () => openManual(context.extensionUri) }),
  );
  registerLaunch(context, services);
}
