# Alerts on the metrics of `rdmascope serve`. docs/monitoring.md says what each one means.
groups:
  - name: rdmascope-fabric
    rules:
      - alert: InfinibandLinkErrors
        expr: max_over_time(infiniband_port_findings{rule="link-errors"}[15m]) > 0
        labels: {severity: critical}
        annotations:
          summary: >-
            Errors on {{ $labels.name }} port {{ $labels.port }} <-> {{ $labels.peer_name }} port {{ $labels.peer_port }}
      - alert: InfinibandLinkFlapping
        expr: >-
          increase(infiniband_switch_port_link_downed_total[24h]) >= 2
          and increase(infiniband_switch_port_link_downed_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: Port {{ $labels.port }} of switch {{ $labels.guid }} keeps going down
      - alert: InfinibandSwitchLinkDown
        expr: >-
          max by (job, instance, guid, port, switch, uplink, uplink_port)
            (last_over_time(infiniband_switch_uplink_info{uplink_type="SW"}[24h]))
          and on (job, instance, guid, port) infiniband_switch_port_state_id == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.switch }} port {{ $labels.port }} has lost its link to {{ $labels.uplink }}
            port {{ $labels.uplink_port }}
      - alert: InfinibandFault
        expr: infiniband_port_findings{severity="error", rule!="link-errors"} > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.rule }}{{ with $labels.name }} at {{ . }} port {{ $labels.port }}{{ end }}'
      - alert: InfinibandDegraded
        expr: infiniband_port_findings{severity="warning"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.rule }}{{ with $labels.name }} at {{ . }} port {{ $labels.port }}{{ end }}'
      - alert: InfinibandSubnetManagerRestarted
        expr: resets(infiniband_sm_activity_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: The subnet manager at {{ $labels.name }} has restarted
      - alert: InfinibandNotWatched
        expr: infiniband_sweep_success == 0 or time() - infiniband_sweep_timestamp_seconds > 300
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} cannot sweep its fabric'

  - name: rdmascope-hosts
    rules:
      - alert: RdmaHostFault
        expr: rdma_port_findings{severity="error"} > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.rule }} on {{ $labels.instance }}{{ with $labels.name }} {{ . }}{{ end }}'
      - alert: RdmaHostDegraded
        expr: rdma_port_findings{severity="warning"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.rule }} on {{ $labels.instance }}{{ with $labels.name }} {{ . }}{{ end }}'
      - alert: RdmaPortFlapping
        expr: increase(rdma_port_link_downed_total[24h]) >= 2 and increase(rdma_port_link_downed_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.device }} port {{ $labels.port }} on {{ $labels.instance }} keeps going down'
      - alert: RdmaDeviceLost
        expr: rdma_devices < max_over_time(rdma_devices[24h])
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} has fewer RDMA devices than before'
      - alert: RdmaHostNotWatched
        expr: rdma_sweep_success == 0 or time() - rdma_sweep_timestamp_seconds > 300 or up{job=~"rdmascope.*"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No fresh metrics come from {{ $labels.instance }}
