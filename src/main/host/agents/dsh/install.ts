export const installCommand = 'npm install -g @deepseek-ai/dsh@latest'
