const base = 'https://agentclientprotocol.com/protocol/session-modes#'

/** From the name in logs and settings to that over ACP. */
export const modes = { interactive: `${base}agent`, plan: `${base}plan`, autopilot: `${base}autopilot` }
