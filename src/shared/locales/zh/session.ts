import type { session as english } from '../en/session'

export const session: typeof english = {
  unknown: '没有智能体拥有 ID 为 {{id}} 的会话，它可能已被删除。',
  home: {
    title: '从上次停下的地方继续',
    text_one: '选择左侧的会话，或新建一个。',
    text_other: '从 {{count}} 个会话中选择一个、搜索全部内容，或新建一个。',
  },
  announce: {
    waiting: '{{agent}} 在“{{title}}”中等待你处理。',
    ended: '{{agent}} 已在“{{title}}”中完成本轮。',
  },
  toParent: '返回上级会话',
  views: '视图',
  tab: {
    transcript: '对话',
    changes: '更改',
    context: '上下文',
  },
  more: '更多操作',
  disconnectHint: '释放此会话。对话仍由智能体保存。',
  pin: '置顶',
  unpin: '取消置顶',
  hide: '隐藏',
  unhide: '取消隐藏',
  rename: '重命名会话',
  title: '标题',
  forkTitle_one: '分叉：{{title}}',
  forkTitle_other: '分叉 {{count}}：{{title}}',
  interrupt: {
    title_one: '有一个会话仍在工作',
    title_other: '有 {{count}} 个会话仍在工作',
    text: '继续操作会停止正在进行的轮次及其仍在运行的命令。排队的消息会回到输入框。',
  },
  linkCopied: '已复制链接。',
  commandCopied: '已复制命令。粘贴到终端即可继续。',
  exported: '已保存到 {{path}}',
}
