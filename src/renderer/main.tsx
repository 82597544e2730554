import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { App } from './app/app'
import { connect } from './app/connect'
import './ui/styles.css'

await connect()
const container = document.getElementById('root')
if (container) flushSync(() => createRoot(container).render(<App />))
