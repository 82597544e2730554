import type { copilot as english } from '../en/copilot'

export const copilot: typeof english = {
  defaultsIgnored: 'Copilot 只在终端中遵循你的默认模式和权限，因此此会话以会先询问的模式启动。',
  autopilotLapsed: '此会话之前以受限权限运行 Autopilot。在这里 Autopilot 会允许一切操作，因此它以会先询问的模式启动。',
  serversIgnored: '只有在 Copilot 的终端程序中也信任此文件夹后，它才会启动此文件夹的服务器。',
}
