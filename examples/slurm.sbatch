#!/bin/bash
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16

# Each task is a node of the cluster, and takes its number, the count and the addresses from srun.
# docs/clusters.md has the command that makes job.p12.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" h5collective node --tls job.p12 write job.json -o "$SCRATCH/out.h5"
