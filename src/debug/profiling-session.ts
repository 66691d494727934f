import {
  DebugSession,
  Event,
  ExitedEvent,
  InitializedEvent,
  OutputEvent,
  TerminatedEvent,
} from '@vscode/debugadapter';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { existsSync } from 'node:fs';
import { codeOf } from '../catalog/errors';
import {
  ENDED_EVENT,
  STARTED_EVENT,
  STOP_REQUEST,
  type Attributes,
  type Outcome,
} from '../protocol/debug';
import { parseAttributes } from './attributes';
import type { Channel, News, Order } from './channel';
import { ProgressReporter } from './progress-reporter';
import { PATIENCE_MS, startRecorder, type TerminalStarter } from './start-recorder';
import { nodeInTerminal } from './terminal-command';

const RECORDER_LOST = 'The recorder ended before it could save the run.';

/** A debug session that never pauses: it starts a recording, shows its output and stops it. */
export class ProfilingSession extends DebugSession {
  private readonly progress = new ProgressReporter((event) => this.sendEvent(event));
  private readonly startUp = new AbortController();
  private client: DebugProtocol.InitializeRequestArguments | undefined;
  private recorder: Channel<News, Order> | undefined;
  /** The launch or attach request is answered once the recording runs, or has failed to. */
  private unanswered: DebugProtocol.Response | undefined;
  private hasEnded = false;

  constructor(private readonly runsFolder: string) {
    super();
  }

  protected override initializeRequest(
    response: DebugProtocol.InitializeResponse,
    client: DebugProtocol.InitializeRequestArguments,
  ): void {
    this.client = client;
    response.body = {
      supportsConfigurationDoneRequest: true,
      supportsTerminateRequest: true,
      supportsANSIStyling: true,
    };
    this.sendResponse(response);
    this.sendEvent(new InitializedEvent());
  }

  protected override launchRequest(response: DebugProtocol.Response, configuration: object): void {
    void this.record(response, 'launch', configuration);
  }

  protected override attachRequest(response: DebugProtocol.Response, configuration: object): void {
    void this.record(response, 'attach', configuration);
  }

  protected override setBreakPointsRequest(
    response: DebugProtocol.SetBreakpointsResponse,
    { breakpoints = [] }: DebugProtocol.SetBreakpointsArguments,
  ): void {
    const message = 'A program does not pause while it is profiled.';
    response.body = { breakpoints: breakpoints.map(() => ({ verified: false, message })) };
    this.sendResponse(response);
  }

  protected override threadsRequest(response: DebugProtocol.ThreadsResponse): void {
    response.body = { threads: [] };
    this.sendResponse(response);
  }

  protected override evaluateRequest(response: DebugProtocol.EvaluateResponse): void {
    const hint = 'To type into the program, launch it with "console": "integratedTerminal".';
    this.refuse(response, `Nothing is evaluated while profiling. ${hint}`);
  }

  protected override terminateRequest(response: DebugProtocol.Response): void {
    this.stopRecording();
    this.sendResponse(response);
  }

  protected override customRequest(command: string, response: DebugProtocol.Response): void {
    if (command === STOP_REQUEST) {
      this.terminateRequest(response);
    } else {
      this.refuse(response, `Heatline does not know the request "${command}".`);
    }
  }

  /** The editor ends this process right afterwards. The recorder saves the run by itself. */
  protected override disconnectRequest(response: DebugProtocol.Response): void {
    this.stopRecording();
    this.sendResponse(response);
  }

  private async record(
    response: DebugProtocol.Response,
    request: Attributes['request'],
    configuration: object,
  ): Promise<void> {
    this.unanswered = response;
    try {
      const attributes = parseAttributes(request, configuration);
      const terminal = this.terminalFor(attributes);
      this.recorder = await startRecorder(terminal, this.startUp.signal);
      this.recorder.listen(
        (news) => this.relay(news),
        () => this.end({ stopped: false, problem: RECORDER_LOST }),
      );
      const job = { attributes, runsFolder: this.runsFolder, inTerminal: terminal !== undefined };
      this.recorder.send({ kind: 'record', job });
      if (this.startUp.signal.aborted) {
        this.stopRecording();
      }
    } catch (error) {
      const stopped = this.startUp.signal.aborted;
      this.end({
        stopped,
        problem: stopped ? undefined : (error as Error).message,
        code: codeOf(error),
      });
    }
  }

  private terminalFor(attributes: Attributes): TerminalStarter | undefined {
    if (attributes.request === 'attach' || !this.client?.supportsRunInTerminalRequest) {
      return undefined;
    }
    const { console = 'internalConsole', cwd = '', name } = attributes;
    if (console === 'internalConsole') {
      return undefined;
    }
    const kind = console === 'externalTerminal' ? 'external' : 'integrated';
    // A missing folder is for the recorder to report. It would keep the terminal from opening.
    const place = { kind, title: `Heatline: ${name}`, cwd: existsSync(cwd) ? cwd : '' } as const;
    const node = nodeInTerminal(attributes, process.platform);
    return (script) =>
      new Promise((resolve, reject) => {
        const args = [...node, ...script];
        this.runInTerminalRequest({ ...place, args }, PATIENCE_MS, ({ success, message }) =>
          success ? resolve() : reject(new Error(`No terminal could be opened: ${message}`)),
        );
      });
  }

  private stopRecording(): void {
    this.startUp.abort();
    this.recorder?.send({ kind: 'stop' });
  }

  private relay(news: News): void {
    switch (news.kind) {
      case 'started':
        this.progress.end();
        this.answerStart();
        this.sendEvent(new Event(STARTED_EVENT, news.started));
        break;
      case 'output':
        this.sendEvent(new OutputEvent(news.text, news.category));
        break;
      case 'progress':
        if (this.client?.supportsProgressReporting) {
          this.progress.report(news.message, news.fraction);
        }
        break;
      case 'ended':
        this.end(news.outcome);
        break;
    }
  }

  private end(outcome: Outcome): void {
    if (this.hasEnded) {
      return;
    }
    this.hasEnded = true;
    this.progress.end();
    this.sendEvent(new Event(ENDED_EVENT, outcome));
    this.answerStart(outcome.problem);
    if (outcome.exitCode !== undefined) {
      this.sendEvent(new ExitedEvent(outcome.exitCode));
    }
    this.sendEvent(new TerminatedEvent());
  }

  private answerStart(problem?: string): void {
    if (this.unanswered && problem) {
      this.refuse(this.unanswered, problem);
    } else if (this.unanswered) {
      this.sendResponse(this.unanswered);
    }
    this.unanswered = undefined;
  }

  /** `showUser` is off because the extension shows a problem itself, with the ways out. */
  private refuse(response: DebugProtocol.Response, message: string): void {
    const error = { id: 1, format: '{message}', variables: { message }, showUser: false };
    this.sendResponse({ ...response, success: false, message, body: { error } });
  }
}
