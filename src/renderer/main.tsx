import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { App } from './app/app'
import { connect } from './app/connect'
import { call } from './app/ipc'
import { keepFocus } from './app/keep-focus'
import './ui/styles.css'

keepFocus()
await connect()
const container = document.getElementById('root')
if (container) flushSync(() => createRoot(container).render(<App />))
requestIdleCallback(() => void call('app.drawn'), { timeout: 1000 })
