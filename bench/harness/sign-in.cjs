if (process.env.BENCH_TOKEN) localStorage.setItem('auth-token', process.env.BENCH_TOKEN)
