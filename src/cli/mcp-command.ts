import type { Command } from 'commander';
import { createRequire } from 'node:module';
import type * as Server from './mcp/mcp-server.entry';

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('serve coding agents over stdio, by the Model Context Protocol')
    .option('--runs <folder>', 'where recorded runs are kept (default: a new temporary folder)')
    .action(({ runs }: { runs?: string }) => {
      // The protocol's libraries are in a bundle of their own, so that no other command loads them.
      const { serve } = createRequire(__filename)('./mcp-server.js') as typeof Server;
      return serve(runs);
    });
}
