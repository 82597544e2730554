export const permissions = {
  modeUnknown: 'No mode is known to match what this session last ran with, so it started in the mode that asks.',
  modeUnavailable: '{{agent}} does not offer the mode “{{mode}}” here, so this session started in a stricter one.',
  settingsInvalid: '{{file}} is not valid, so this session started read-only. Correct the file.',
  bypassLapsed: 'This session last ran without permission checks. As in a terminal, that ended with the run.',
  bypassNotAccepted:
    'Your settings bypass permissions, but you have not accepted {{agent}}’s warning about that. So this session started in the mode that asks. Accept the warning once in a terminal, or choose the mode here.',
  rulesIgnored:
    '{{agent}} follows this folder’s allow rules only once you have trusted the folder in its terminal program too.',
  noCommands:
    'In a terminal, {{agent}} would ask before every command in this folder. Its adapter cannot, so this session runs no commands. To allow them, trust the folder in config.toml or continue in a terminal.',
  temporaryExcluded:
    'Your settings keep {{agent}} out of the temporary folders. The modes that write here would not, so this session started read-only. A named permission profile is followed exactly.',
  workspaceNarrower:
    '{{agent}}’s adapter leaves out the network and the other folders that your settings allow. A named permission profile is followed exactly.',
  fullAccessAsks:
    'Your settings have no sandbox but still ask. No mode here does both, so this session started with access to its workspace only.',
  youReview: 'No mode here is read-only with a model as reviewer, so this session started with you as reviewer.',
  accountLoosens: 'Your organization’s defaults allow more than your own settings. This session started with yours.',
  projectLoosens: 'This project’s settings allow more than your own. This session started with yours.',
  variableIgnored: 'INITIAL_AGENT_MODE may allow more than your {{agent}} settings do, so it was not followed.',
  adapterTooOld:
    '{{agent}}’s adapter is version {{version}}. Rejoin needs {{oldest}} or later to hold it to your permission settings. Install a newer one.',
}
