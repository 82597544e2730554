/** Draws every icon in resources/icons from one mark. Run it with `npx electron scripts/icons.cjs`. */
const { writeFileSync } = require('node:fs')
const { join } = require('node:path')
const { app, BrowserWindow } = require('electron')

/** A path that left its line and comes back to it, on a grid of 32. */
const mark = (colour, width) => `
  <g fill="none" stroke="${colour}" stroke-width="${width}" stroke-linecap="round" stroke-linejoin="round">
    <path d="M4 21.5H27.5M22.5 16l5.5 5.5-5.5 5.5" />
    <path d="M4 8.5h2.5c7 0 5 13 13 13" />
  </g>`

const tile = (inset, markWidth) => `
  <linearGradient id="fill" x2="0" y2="1"><stop stop-color="#6a70f2" /><stop offset="1" stop-color="#3d41bd" /></linearGradient>
  <g transform="translate(${inset} ${inset}) scale(${1 - inset / 16})">
    <rect width="32" height="32" rx="7.2" fill="url(#fill)" />
    <g transform="translate(4.8 3.6) scale(0.7)">${mark('#fff', markWidth)}</g>
  </g>`

const dot = (colour) => `<circle cx="25.5" cy="6.5" r="6" fill="${colour}" />`

const icons = [
  // macOS expects a margin of a tenth around its icons.
  { name: 'icon-mac', sizes: [1024], shapes: tile(3.1, 3) },
  { name: 'icon', sizes: [512], shapes: tile(1, 3) },
  // Setting a large one on the window holds up the launch.
  { name: 'window', sizes: [128], shapes: tile(1, 3) },
  { name: 'tray', sizes: [32], shapes: tile(1, 4) },
  { name: 'tray-waiting', sizes: [32], shapes: tile(1, 4) + dot('#f5a623') },
  { name: 'trayTemplate', sizes: [18, 36], shapes: mark('#000', 3) },
  { name: 'tray-waitingTemplate', sizes: [18, 36], shapes: mark('#000', 3) + dot('#000') },
]

async function toPng(svg, size) {
  const image = new Image(size, size)
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`
  await image.decode()
  const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size })
  canvas.getContext('2d').drawImage(image, 0, 0, size, size)
  return canvas.toDataURL().split(',')[1]
}

void app.whenReady().then(async () => {
  const window = new BrowserWindow({ show: false })
  await window.loadURL('about:blank')
  for (const { name, sizes, shapes } of icons) {
    const svg = JSON.stringify(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">${shapes}</svg>`)
    for (const [index, size] of sizes.entries()) {
      const png = await window.webContents.executeJavaScript(`(${toPng.toString()})(${svg}, ${size})`)
      writeFileSync(join(__dirname, '../resources/icons', `${name}${index ? '@2x' : ''}.png`), png, 'base64')
    }
  }
  app.quit()
})
