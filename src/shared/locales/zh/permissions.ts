import type { permissions as english } from '../en/permissions'

export const permissions: typeof english = {
  modeUnknown: '无法确定哪种模式与此会话上次的权限相符，因此它以会询问的模式启动。',
  modeUnavailable: '{{agent}} 在这里不提供“{{mode}}”模式，因此此会话以更严格的模式启动。',
  settingsInvalid: '{{file}} 无效，因此此会话以只读模式启动。请修正该文件。',
  bypassLapsed: '此会话上次运行时跳过了权限检查。与终端中一样，这只对那次运行有效。',
  bypassNotAccepted:
    '你的设置会跳过权限检查，但你尚未接受 {{agent}} 的相关警告，因此此会话以会询问的模式启动。请在终端中接受一次，或在这里选择该模式。',
  rulesIgnored: '只有在 {{agent}} 的终端程序中也信任此文件夹后，它才会遵循此文件夹的允许规则。',
  noCommands:
    '在终端中，{{agent}} 在此文件夹运行每条命令前都会询问。它的适配器做不到这一点，因此此会话不运行任何命令。如需运行，请在 config.toml 中信任此文件夹，或改在终端中继续。',
  temporaryExcluded:
    '你的设置禁止 {{agent}} 写入临时文件夹，而这里可写入的模式做不到这一点，因此此会话以只读模式启动。具名的权限配置会被完整遵循。',
  workspaceNarrower: '{{agent}} 的适配器不会开放你的设置所允许的网络和其他文件夹。具名的权限配置会被完整遵循。',
  fullAccessAsks: '你的设置不使用沙箱，但仍会询问。这里没有同时满足两者的模式，因此此会话启动时仅可访问其工作区。',
  youReview: '这里没有既只读又由模型审核的模式，因此此会话启动时由你审核。',
  accountLoosens: '你所在组织的默认设置比你自己的更宽松。此会话按你的设置启动。',
  projectLoosens: '此项目的设置比你自己的更宽松。此会话按你的设置启动。',
  variableIgnored: 'INITIAL_AGENT_MODE 可能比你的 {{agent}} 设置更宽松，因此未被采用。',
  adapterTooOld:
    '{{agent}} 的适配器版本为 {{version}}。Rejoin 需要 {{oldest}} 或更高版本才能让它遵守你的权限设置。请安装更新的版本。',
}
