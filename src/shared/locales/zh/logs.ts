import type { logs as english } from '../en/logs'

export const logs: typeof english = {
  unreadable: '无法读取 {{path}}。请检查其权限。',
  gone: '{{path}} 已被移动或删除。',
  changed: '读取期间，会话日志被改写了。',
  imageGone: '会话日志中已没有这张图片。',
  tooLargeUnpacked: '{{path}} 解压后超过 {{megabytes}} MB。请先用“zstd -d”解压，再在这里阅读。',
  middleLeftOut: '此日志解压后超过 {{megabytes}} MB，因此这里略去了中间部分。用“zstd -d”解压后即可阅读全部内容。',
  notUnpacked: '无法解压 {{path}}。',
  leftBranch: '另一分支',
  otherBranch: '对话在这里还有另一个分支，来自一次回退或另一个程序。智能体看不到该分支，可在下方展开。',
  otherSession: '另一个会话写入了此日志。它的内容不属于这段对话，可在下方展开。',
  turnFailed: '这一轮失败了：{{cause}}',
  rolledBack_one: '这里撤销了 1 轮对话。',
  rolledBack_other: '这里撤销了 {{count}} 轮对话。',
  parentMissing: '更早的对话在会话 {{id}} 中，但它的日志已丢失或被改动。',
  skipped: {
    damaged: '已跳过日志中损坏的一行。',
    tooLong: '已跳过日志中超过 {{megabytes}} MB 的一行。',
    unfinished: '已跳过日志的最后一行：它只写了一半。',
    unknown: '已跳过 Rejoin 不认识的记录类型：{{type}}。',
  },
}
