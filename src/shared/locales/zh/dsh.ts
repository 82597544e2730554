import type { dsh as english } from '../en/dsh'

export const dsh: typeof english = {
  olderLog:
    '此会话使用旧的日志格式（v{{generation}}），Rejoin 不显示其内容。发送一条消息即可恢复：dsh 会转换日志，随后显示历史记录。',
  newerLog: '此会话由更新版本的 dsh 写入（日志格式 v{{generation}}）。请更新 Rejoin 后再查看。',
  noHeader: '此会话日志的开头已损坏，dsh 无法恢复它。',
  fork: '此会话是一个分支。dsh 只能在它自己的界面中恢复分支。',
  'model-missing':
    '此会话上次使用 {{provider}} 的 {{model}}，而 dsh 的“acp”配置中似乎没有该模型。如果恢复失败，请把它加入 dsh 主目录下的 cordis.patch.yml。',
  imageGone: '该图片已不在 dsh 的附件中。',
  damagedFrame: '已跳过日志中损坏的部分。',
  largeFrame: '已跳过日志中解压后超过 {{megabytes}} MB 的部分。',
  attemptFailed: '模型请求失败',
  retrying: '正在重试（第 {{retry}} 次）',
  retryingOf: '正在重试（第 {{retry}} 次，共 {{limit}} 次）',
  planModeOn: '已进入计划模式',
  planModeOff: '已退出计划模式',
  command: '命令',
  imagesOffloaded_one: '之前的 1 张图片不再发送给模型',
  imagesOffloaded_other: '之前的 {{count}} 张图片不再发送给模型',
  inherited: '以上内容复制自父会话',
  folderChanged: '已更改工作文件夹',
  promptBlocked: '钩子或插件在模型看到之前拦截了这条提示。',
  turnFailed: 'dsh 未能完成本轮。发送一条消息即可继续。',
  stoppedByHook: '钩子中止了本轮。',
  stoppedByParent: '父会话中止了本轮。',
  stoppedByClosing: 'dsh 在本轮进行中关闭了会话。',
  stoppedByPlugin: '插件结束了本轮。',
}
