#!/bin/bash
# Open MPI puts each rank on the server that our host file names.
source tests/outside/common.sh

ibweave gen xgft:4,2:1,1 -o fabric >/dev/null
ibweave route fabric -o tables >/dev/null
write_reordered_hosts tables

# In place of ssh: the servers are this machine under other names.
cat >agent <<'END'
#!/bin/bash
exec unshare --uts bash -c "hostname $1; ${*:2}"
END
chmod +x agent
# shellcheck disable=SC2016
placed=$(timeout 60 mpirun --allow-run-as-root --mca plm_rsh_agent "$PWD/agent" --mca plm_rsh_no_tree_spawn 1 --bind-to none \
    --hostfile hosts --map-by seq bash -c 'echo "$OMPI_COMM_WORLD_RANK $(hostname)"' | sort -n | cut -d' ' -f2)
expect "mpirun --hostfile hosts --map-by seq" "$(cat hosts)" "$placed"
