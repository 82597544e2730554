import type { search as english } from '../en/search'

export const search: typeof english = {
  placeholder: '搜索所有会话的内容',
  hint: '在标题、提示、回复、命令和文件路径中查找文本。',
  searching: '搜索中…',
  none: '未找到结果。请尝试更少的词，或选择所有智能体和文件夹。',
  noneYet: '未找到结果。请尝试更少的词，或包含工具输出。',
  toolOutput: '工具输出和思考',
  folder: '文件夹',
  allFolders: '所有文件夹',
  results: '结果',
  progress: '已搜索 {{searched}} / {{total}}',
  found_one: '1 个会话',
  found_other: '{{count}} 个会话',
  source: {
    title: '标题',
    user: '你',
    message: '回复',
    thought: '思考',
    tool: '工具',
    other: '摘要',
  },
  position: '{{position}} / {{count}}',
  noMatch: '无匹配',
  earlier: '上一个匹配',
  later: '下一个匹配',
  palette: '运行命令或跳转到会话',
}
