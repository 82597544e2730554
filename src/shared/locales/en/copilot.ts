export const copilot = {
  defaultsIgnored:
    'Copilot follows your default mode and permissions only in a terminal, so this session started in the mode that asks.',
  autopilotLapsed:
    'This session was on autopilot with limited permissions. Here autopilot allows everything, so it started in the mode that asks.',
  serversIgnored:
    'Copilot starts this folder’s servers only once you have trusted the folder in its terminal program too.',
}
