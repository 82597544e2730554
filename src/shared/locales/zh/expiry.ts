import type { expiry as english } from '../en/expiry'

export const expiry: typeof english = {
  title: '即将被删除的会话',
  mark: {
    due: '{{agent}} 随时可能删除此会话',
    hours: '{{agent}} 将在一天内删除此会话',
    days_one: '{{agent}} 将在 {{count}} 天后删除此会话',
    days_other: '{{agent}} 将在 {{count}} 天后删除此会话',
  },
  due: '{{agent}} 下次运行时就可能删除“{{title}}”。',
  from: '{{agent}} 将在 {{time}} 之后删除“{{title}}”。',
  others_one: '另有 {{count}} 个会话将在一周内被删除。',
  others_other: '另有 {{count}} 个会话将在一周内被删除。',
  period_one: '会话在最后一次使用后只保留 {{count}} 天，Rejoin 没有副本。',
  period_other: '会话在最后一次使用后只保留 {{count}} 天，Rejoin 没有副本。',
  user: '延长保留会修改 {{file}} 中的 {{setting}}，对它的所有会话生效。',
  project: '只要它在该项目中运行，{{file}} 中的 {{setting}} 就对所有项目生效。请在那里调大或删除此项。',
  managed: '这是你的组织在 {{file}} 中设置的。导出可以保留对话内容。',
  keep_one: '保留 {{count}} 年',
  keep_other: '保留 {{count}} 年',
  kept: '{{agent}} 现在会将会话保留 {{count}} 天。',
  keepsAll: 'Rejoin 不知道智能体“{{agent}}”有任何会删除会话的设置。',
  crashed: 'Rejoin 在查找即将被删除的会话时停止了。',
  file: {
    syntax: '{{path}} 的第 {{line}} 行有错误，因此未作修改。',
    busy: '另一个程序正在修改 {{path}}，因此未作修改。请重试。',
    unchanged: '无法修改 {{path}}。',
  },
}
