#!/bin/bash
# A real slurmctld reads our topology.conf, and its squeue and srun serve our recipes.
source tests/outside/common.sh

plugins=$(echo "$SLURM_ROOT"/usr/lib/*/slurm-wlm)
export LD_LIBRARY_PATH=$plugins SLURM_CONF=$work/slurm.conf PATH=$work/bin:$SLURM_ROOT/usr/bin:$PATH
mkdir bin state
# slurmd looks for its helper there, and nowhere else.
mount -t tmpfs none /usr/sbin
ln -s "$SLURM_ROOT/usr/sbin/slurmstepd-wlm" /usr/sbin/slurmstepd

cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost
AuthType=auth/none
CredType=cred/none
PluginDir=$plugins
PlugStackConfig=/dev/null
MailProg=/bin/true
StateSaveLocation=$work/state
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/%n.pid
SlurmdSpoolDir=$work/spool-%n
ProctrackType=proctrack/pgid
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
TopologyPlugin=topology/tree
NodeName=node[00000-00007] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[17000-17007] CPUs=2
PartitionName=all Nodes=ALL Default=YES
END

# Two pods of two leaves, with two hosts each.
ibweave gen xgft:2,2,2:1,2,2 --rate EDR -o fabric >/dev/null
ibweave route fabric -o tables >/dev/null
ibweave report fabric --slurm topology.conf >/dev/null
"$SLURM_ROOT/usr/sbin/slurmctld-wlm" -D 2>slurmctld.log &
for node in node0000{0..7}; do "$SLURM_ROOT/usr/sbin/slurmd-wlm" -D -N "$node" 2>"$node.log" & done
idle() { sinfo --noheader --states=idle --format=%N; }
for _ in {1..20}; do
    [[ $(idle 2>&1) != 'node[00000-00007]' ]] || break
    sleep 1
done
expect "all nodes come up" 'node[00000-00007]' "$(idle || cat slurmctld.log node00000.log)"

expect "slurmctld finds no fault in topology.conf" "" "$(grep -iE '(error|fatal|warning).*(topo|switch)' slurmctld.log || true)"
expect "it has the leaves, the pods and the top" \
    "0 node[00000-00001] 0 node[00002-00003] 0 node[00004-00005] 0 node[00006-00007] 1 node[00000-00003] 1 node[00004-00007] 2 node[00000-00007]" \
    "$(scontrol show topology | sed -E 's/.*Level=([0-9]+).* Nodes=([^ ]+).*/\1 \2/' | xargs)"

# With one node of the first pod taken, only the second has room for four.
salloc --quiet --no-shell --exclusive --nodelist=node00000
salloc --quiet --no-shell --exclusive --nodes=4
expect "it keeps a job within a pod" "1 node00000 2 node[00004-00007]" "$(squeue -h -t running -o '%i %N' | sort | xargs)"

sbatch --quiet --nodes=8 --output=/dev/null --wrap=true
"$source_tree/examples/slurm/update-jobs.sh" jobs
squeue >plain
for list in jobs plain; do
    expect "ibweave reads the running jobs from '$list'" "1 1 2 4" \
        "$(ibweave jobs tables --jobs-file $list --json | jq -r '.jobs | sort_by(.job)[] | .job, .servers' | xargs)"
done
expect "pairs tests only the idle nodes" "node00001 node00002 node00003" \
    "$(ibweave pairs tables --hosts "$(idle)" 2>/dev/null | grep -o 'node[0-9]*' | sort -u | xargs)"
scancel --partition=all

# No host here has an adapter, so the stand-in of tests/pairs plays ib_write_bw, and node00005 is slow.
cp "$source_tree/tests/pairs/ib_write_bw.sh" bin/ib_write_bw
"$source_tree/tests/pairs/fake_hosts.sh" tables hosts.d
echo 50 >hosts.d/node00005/gbps
cat >prolog <<END
#!/bin/bash
echo "export IBWEAVE_SYSFS=$work/hosts.d/\$SLURMD_NODENAME/sys"
END
chmod +x prolog
ibweave pairs tables -o plan.csv >/dev/null
SLURM_TASK_PROLOG=$work/prolog salloc --quiet --nodes=8 --exclusive "$source_tree/tools/ibweave-run-pairs.sh" --slurm plan.csv results
expect "a plan runs under srun, and finds the slow adapter" "node00005 HCA-1" \
    "$(ibweave pairs tables --results results --json | jq -r '.suspects[].adapter.name')"

write_reordered_hosts tables
# shellcheck disable=SC2016
expect "srun -m arbitrary follows our host file" "$(cat hosts)" \
    "$(salloc --quiet --nodes=8 --exclusive env SLURM_HOSTFILE=hosts srun --quiet -m arbitrary bash -c 'echo "$SLURM_PROCID $SLURMD_NODENAME"' | sort -n | cut -d' ' -f2)"
