export const trust = {
  needed:
    'Do you trust {{folder}}? {{agent}} can read, change and run what is in it, and follows the folder’s own settings. Nothing has been started there.',
  runs: 'Its settings would run or allow:',
  none: 'You have not trusted any folder in Rejoin.',
  about:
    'Rejoin starts an agent only in a folder that you trust. An answer that you gave in the agent’s terminal program counts too, and is changed in that agent’s own settings.',
  withdraw: 'Withdraw',
  withdrawNamed: 'Withdraw trust in {{folder}} for {{agent}}',
}
