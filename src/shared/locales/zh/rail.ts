import type { rail as english } from '../en/rail'

export const rail: typeof english = {
  sessions: '会话',
  byFolder: '按文件夹',
  pinned: '置顶',
  noFolder: '无文件夹',
  folderMissing: '文件夹不存在',
  moved: { from: '原为 {{folder}}', change: '更改位置…', undo: '撤销定位' },
  moreFilters: '更多筛选',
  show: {
    archived: '显示已归档',
    hidden: '显示已隐藏',
  },
  showMore: '再显示 {{count}} 个',
  showAll: '显示所有会话',
  newHere: '在此新建会话',
  reading: '正在读取会话…',
  none: '还没有会话。在这里或终端中开始的会话都会显示出来。',
  noMatch: '没有匹配的会话。',
  state: {
    waiting: '等待你处理',
    working: '运行中',
    failed: '失败',
    unread: '未读',
    connected: '已连接',
    held: '已在别处打开',
    archived: '已归档',
    hidden: '已隐藏',
  },
}
