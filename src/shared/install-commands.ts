/** For the agents that Rejoin does not install: the command that their makers publish, by agent id. */
export const installCommands: ReadonlyMap<string, string> = new Map([['dsh', 'npm install -g @deepseek-ai/dsh@latest']])
