import type { opencode as english } from '../en/opencode'

export const opencode: typeof english = {
  olderStore: '{{folder}} 中有 OpenCode 1.2 之前的会话，它们不在其数据库中，因此未列出。',
  newerStore: '{{path}} 中有 OpenCode 2 的会话，Rejoin 无法读取。更新 Rejoin 或许可以解决。',
  instructionsUnlogged:
    'OpenCode 不记录其指令文件。它每次调用模型时都会重新读取，因此下一条提示会使用磁盘上的当前内容。',
  unknownCommand: 'OpenCode 在其终端程序之外没有 /{{command}} 命令，因此未向模型发送任何内容。',
}
