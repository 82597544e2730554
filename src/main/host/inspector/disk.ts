export * from '../agents/context/disk'
