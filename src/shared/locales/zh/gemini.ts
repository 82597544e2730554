import type { gemini as english } from '../en/gemini'

export const gemini: typeof english = {
  turnDropped: 'Gemini CLI 丢弃了这一未完成的轮次，模型已看不到它。',
  hooksSkipped:
    'Gemini CLI 只在终端中运行你的 BeforeTool 钩子，因此在这里，它会在使用钩子本应检查的每个工具前先询问你。',
  hooksUnmatched:
    'Gemini CLI 只在终端中运行你的 BeforeTool 钩子，而本机的策略不允许 Rejoin 改为让它询问你。请在终端中继续。',
  noAutoEdit: '在终端之外，Auto Edit 会跳过你为编辑和抓取设定的规则，因此这里不提供该模式。',
  wouldDelete:
    '此会话已超出 general.sessionRetention 的期限，Gemini CLI 启动时会将其删除。请调高该设置，或复制恢复命令并在终端中发送一条消息。',
}
