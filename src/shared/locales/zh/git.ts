import type { git as english } from '../en/git'

export const git: typeof english = {
  missing: '找不到 Git。请安装它，或将其加入登录 shell 的 PATH。',
  failed: 'Git 无法完成该操作。',
  tooMuch: 'Git 的输出超过 256 MB。',
}
