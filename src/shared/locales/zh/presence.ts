import type { presence as english } from '../en/presence'

export const presence: typeof english = {
  standing: { waiting: '等待你处理', failed: '失败', working: '运行中', unread: '未读' },
  idle: '空闲',
  finished: '已完成',
  status: {
    waiting: '{{agent}} 正在 {{place}}中等你回应。',
    working: '{{agent}} 正在 {{place}}中工作。你可以在这里跟随查看。',
    failed: '{{agent}} 在 {{place}}中的上一轮失败了，此会话仍在那里打开。',
    idle: '{{agent}} 正在 {{place}}中打开着此会话。',
  },
  place: { terminal: '终端', app: '另一个应用', script: '脚本' },
  onTty: '{{place}}（{{tty}}）',
  server: '终端已关闭，但 {{agent}} 的后台服务还会占用此会话约一分钟。',
  serverWorking: '终端已关闭，{{agent}} 的后台服务正在完成本轮。',
  maybeLeft: '如果你已在那里离开此会话，它会在约一分钟内释放。',
  notSent: '消息未发送，因为同一时间只能有一个程序写入会话。',
  goTo: '前往终端',
  selected: '已在 tmux 中选中窗格 {{pane}}。',
  notRaised: '{{agent}} 在 {{place}}中运行。Rejoin 无法把那个窗口置于最前。',
  takeOver: {
    offer: '接管…',
    title: '结束 {{place}}中的 {{agent}}？',
    text: '将请求它退出，会话在这里继续。对话会保留；在那里已输入但未发送的内容会丢失，它的后台命令也会结束。',
    confirm: '结束并接管',
  },
  whenFree: { offer: '空闲后发送', waiting: '会话一空闲，消息就会发出。' },
  programGone: '那个程序已不再打开此会话。',
  notIdle: '它已不再空闲，因此未作处理。',
  stillRunning: '已请求它退出，但它仍在运行。请在它的终端中关闭。',
}
