import { AxeBuilder } from '@axe-core/playwright'
import { expect, type Page } from '@playwright/test'

/** Fails on any serious or critical violation that axe finds on the page, in light or dark. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme })
    // A colour that is fading in has too little contrast.
    await page.waitForFunction(() => !document.getAnimations().some((animation) => animation instanceof CSSTransition))
    // The default mode opens a second page, which Electron does not allow.
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ['violations'] })
      .analyze()
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
    const found = serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
    expect(found, `violations in ${colorScheme}`).toEqual([])
  }
  await page.emulateMedia({ colorScheme: null })
}
