import type { trust as english } from '../en/trust'

export const trust: typeof english = {
  needed:
    '你信任 {{folder}} 吗？{{agent}} 可以读取、修改和运行其中的内容，并会遵循该文件夹自己的设置。目前尚未在其中启动任何程序。',
  runs: '它的设置会运行或允许：',
  none: '你还没有在 Rejoin 中信任任何文件夹。',
  about:
    'Rejoin 只在你信任的文件夹中启动智能体。你在智能体终端程序中给出的答复同样有效，可在该智能体自己的设置中更改。',
  withdraw: '撤销',
  withdrawNamed: '撤销 {{agent}} 对 {{folder}} 的信任',
}
