/** One scale for the modes of all agents, by what a session does without asking. */

/**
 * From the strictest.
 *
 * - `plans`: it only reads, and offers no change until the user leaves the mode.
 * - `asks`: it asks before every edit, and before every command that can change something.
 * - `edits`: it edits the files of its folder, and asks before such commands.
 * - `runs`: it also runs such commands, within limits that are its agent's own, such as a sandbox or a reviewer.
 * - `everything`: nothing holds it back.
 */
export const freedoms = ['plans', 'asks', 'edits', 'runs', 'everything'] as const
export type Freedom = (typeof freedoms)[number]
