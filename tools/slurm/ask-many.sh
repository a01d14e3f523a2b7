#!/bin/bash
# Reads the options of one job from each line, and prints Slurm's verdict on each: `started`,
# `refused REASON` or `pending REASON`. It is `local-slurm.sh ask` with far fewer processes, and
# runs as the test user, under `local-slurm.sh run`.
set -u

await_empty() {
    for _ in {1..300}; do
        [[ $(sinfo -ah -o %T) == 'idle~' && -z $(squeue -ah) ]] && return
        sleep 0.1
    done
    echo "the nodes did not become free" >&2
    exit 2
}

while IFS= read -r options; do
    if ! answer=$(printf '#!/bin/bash\n#SBATCH %s\nsrun hostname\n' "$options" | sbatch --parsable 2>&1); then
        answer=${answer%%$'\n'*}
        echo "refused ${answer##*: }"
        continue
    fi
    id=${answer##*$'\n'}
    id=${id%%;*} # With --clusters, the name of the cluster follows.
    # The scheduler runs every second, so the waits add up to more than two rounds.
    for wait in 0.05 0.2 0.5 0.75 1; do
        sleep "$wait"
        state=$(squeue -ah -j "$id" -o '%T %r')
        [[ $state =~ CONFIGURING|RUNNING ]] && break
    done
    scancel "$id" >/dev/null 2>&1
    if [[ $state =~ CONFIGURING|RUNNING ]]; then
        await_empty
        echo started
    else
        echo "pending ${state#* }"
    fi
done
