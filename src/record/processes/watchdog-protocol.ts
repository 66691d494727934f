/** What the recorder writes to its watchdog, and what that answers: one character each. */
export enum WatchdogWord {
  DidYouGetSignal = '?',
  Yes = 'y',
  No = 'n',
  RootEnded = '.',
}
