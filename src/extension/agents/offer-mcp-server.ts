import * as vscode from 'vscode';

/** As `contributes.mcpServerDefinitionProviders` in package.json has it. */
const PROVIDER_ID = 'heatline';

interface ServerDefinition {
  cwd?: vscode.Uri;
}

interface DefinitionProvider {
  onDidChangeMcpServerDefinitions: vscode.Event<unknown>;
  provideMcpServerDefinitions(): ServerDefinition[];
}

/** What VS Code has from 1.101 on. The types of 1.91, on which Heatline still runs, lack it. */
interface McpApi {
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: DefinitionProvider,
    ): vscode.Disposable;
  };
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => ServerDefinition;
}

/** Offers `heatline mcp` to the editor's agents. It runs commands, so only a trusted workspace gets it. */
export function offerMcpServer(
  context: vscode.ExtensionContext,
  runsFolder: string,
): vscode.Disposable[] {
  const { lm, McpStdioServerDefinition: Definition } = vscode as McpApi;
  if (!lm?.registerMcpServerDefinitionProvider || !Definition) {
    return [];
  }
  const { version } = context.extension.packageJSON as { version: string };
  const args = [context.asAbsolutePath('dist/cli.js'), 'mcp', '--runs', runsFolder];
  const provider: DefinitionProvider = {
    onDidChangeMcpServerDefinitions: vscode.workspace.onDidGrantWorkspaceTrust,
    provideMcpServerDefinitions() {
      const server = new Definition(
        'Heatline',
        process.execPath,
        args,
        { ELECTRON_RUN_AS_NODE: '1' },
        version,
      );
      server.cwd = vscode.workspace.workspaceFolders?.[0].uri;
      return vscode.workspace.isTrusted ? [server] : [];
    },
  };
  return [lm.registerMcpServerDefinitionProvider(PROVIDER_ID, provider)];
}
