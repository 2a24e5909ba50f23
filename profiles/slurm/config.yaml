executor: slurm
jobs: 100
local-cores: 2 # downloads, copies and figures run on the login node
retries: 2 # each asks for twice the memory and time
latency-wait: 60 # a shared file system is slow to show new files
show-failed-logs: true
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition
