import type { git as english } from '../en/git'

export const git: typeof english = {
  missing: '找不到 Git。请安装它，或将其加入登录 shell 的 PATH。',
  failed: 'Git 无法完成该操作。',
  tooMuch: 'Git 的输出超过 256 MB。',
  tooSlow: 'Git 在一分钟内没有响应，已被停止。可能是仓库的某个过滤器卡住了。',
  tooOld: 'Rejoin 需要 Git 2.31 或更高版本。',
  oddSetting: '此仓库的设置中有 Rejoin 无法关闭的过滤器或钩子，因此未读取。',
}
