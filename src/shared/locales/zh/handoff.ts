import type { handoff as english } from '../en/handoff'

export const handoff: typeof english = {
  title: '换个智能体继续',
  message: '第一条消息',
  prompt: '继续：{{title}}',
  brief: '简报',
  explanation: '{{agent}} 会在新会话中收到你的消息和这份简报。{{original}} 的会话保持不变。',
  mode: '模式：{{mode}}',
  modeHint: '所选模式不会比原会话更宽松。你可以在新会话中更改。',
  looser: '此会话会先询问的操作，{{agent}} 可能不经询问就执行，而 Rejoin 无法将它设为更严格的模式。',
  acceptLooser: '按 {{agent}} 自己的权限继续',
  send: '在 {{agent}} 中继续',
  notReady: '新会话尚未使用，{{agent}} 就已将其关闭。',
  atLimit: '{{agent}} 遇到了速率限制或配额不足。可以让另一个智能体接手。',
  continuedIn: '已在 {{agent}} 中继续：',
  unreadable: '无法读取会话“{{name}}”，因此没有发送。请从消息中移除它，或重试。',
  showBrief: '查看智能体会收到的“{{name}}”简报',
  openSession: '打开这个 {{agent}} 会话',
}
