# Example Prometheus rules for the plugin's --metrics-file. See status.md.
groups:
  - name: ibweave
    rules:
      - alert: IbweaveStale
        expr: time() - ibweave_written_timestamp_seconds > 300
        labels: {severity: warning}
        annotations: {summary: "opensm has stopped, or cannot write the metrics file"}
      - alert: IbweaveNoMaster
        expr: absent(ibweave_master == 1 and time() - ibweave_written_timestamp_seconds < 300)
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No subnet manager with ibweave is the master"}
      - alert: IbweaveUnsafe
        expr: ibweave_safe == 0 and ibweave_master == 1
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "Hosts have no route, or the tables can deadlock or are not verified; run ibweave status"}
      - alert: IbweaveChangeUnfinished
        expr: ibweave_in_force == 0 and ibweave_master == 1
        # in_force is 0 during every heavy sweep, so only a long spell of it is a fault.
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "The manager does not settle; ibweave status says what it waits for"}
      - alert: IbweaveSweepStuck
        expr: >-
          time() - ibweave_phase_since_timestamp_seconds > 120 and ibweave_master == 1
          and on(instance) ibweave_phase_info{phase=~"probing|healing|discovering|reading|routing|sending|multicast"}
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "One phase of a sweep has lasted for minutes; check opensm"}
      - alert: IbweaveSweepOverdue
        expr: time() - (ibweave_sweep_overdue_since_timestamp_seconds > 0) > 120 and ibweave_master == 1
        labels: {severity: critical}
        annotations: {summary: "A sweep is due and has not begun, so faults are not routed round; check opensm"}
      - alert: IbweaveSwitchUnresponsive
        expr: ibweave_unresponsive_switches > 0 and ibweave_master == 1
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "A switch does not take its tables; ibweave status names it"}
      - alert: IbweaveFileUnreadable
        expr: ibweave_unreadable_files > 0 and ibweave_master == 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "A drain, GUID, jobs or traffic file cannot be read; ibweave status names it"}
      - alert: IbweaveFallback
        expr: ibweave_fallback == 1 and ibweave_master == 1
        labels: {severity: warning}
        annotations: {summary: "The first engine listed is not routing; run ibweave status"}
      - alert: IbweaveBadCables
        expr: ibweave_held_cables + ibweave_slow_cables > 0 and ibweave_master == 1
        labels: {severity: warning}
        annotations: {summary: "Cables flap or run slowly; ibweave status names them"}
      - alert: IbweaveSwitchLost
        expr: ibweave_missing_switches > 0 and ibweave_master == 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "A switch has gone; ibweave status names it"}
      - alert: IbweaveCableLost
        expr: ibweave_missing_cables > ibweave_missing_cables offset 1h
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "More cables are missing than an hour ago"}
      - alert: IbweaveControllerAdvises
        expr: ibweave_control_advice > 0 and on(instance) ibweave_master == 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "A bad cable or a hot spot lasts, and the controller may not or cannot act; run ibweave status"}
      - alert: IbweaveControllerBlind
        expr: time() - ibweave_control_last_poll_timestamp_seconds > 900 and ibweave_master == 1
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The controller gets no counters; check perfmgr in opensm.conf"}
