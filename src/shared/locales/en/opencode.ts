export const opencode = {
  olderStore: '{{folder}} has sessions from before OpenCode 1.2 that are not in its database, so they are not listed.',
  newerStore: '{{path}} has sessions of OpenCode 2, which Rejoin cannot read. Updating Rejoin may help.',
  instructionsUnlogged:
    'OpenCode does not record its instruction files. It reads them anew for every call of the model, so the next prompt gets them as they are on disk.',
  unknownCommand:
    'OpenCode has no command /{{command}} outside its terminal program, so nothing was sent to the model.',
}
