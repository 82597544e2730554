import type { common as english } from '../en/common'

export const common: typeof english = {
  unexpected: '出错了：{{cause}}',
  untitled: '未命名会话',
  cancel: '取消',
  close: '关闭',
  copy: '复制',
  copied: '已复制',
  save: '保存',
  details: '详情',
  dismiss: '忽略',
  loading: '加载中…',
  remedy: {
    retry: '重试',
    reconnect: '重新连接',
    fork: '改为分叉',
    'sign-in': '登录',
    install: '安装',
    'locate-folder': '定位文件夹',
    settings: '打开设置',
    doctor: '运行诊断',
  },
}
