# Alerts on the metrics of `rdmascope serve`. docs/monitoring.md says what each one means.
groups:
  - name: rdmascope-fabric
    rules:
      # A node that restarts counts afresh, and may count a link-down as it comes up: that one is taken off.
      - record: infiniband_port:link_downs:24h
        expr: >-
          max by (job, instance, guid, port) (
            increase(infiniband_switch_port_link_downed_total[24h]) > 0
            or increase(infiniband_hca_port_link_downed_total[24h])
              - resets(infiniband_hca_port_transmit_packets_total[24h]) > 0)
      # Once for each link that went down in the last hour, with its names: also while it is down.
      - record: infiniband_link:link_downs:24h
        expr: >-
          (infiniband_port:link_downs:24h and on (job, instance, guid, port)
            (increase(infiniband_switch_port_link_downed_total[1h]) > 0
              or increase(infiniband_hca_port_link_downed_total[1h]) > 0))
          * on (job, instance, guid, port) group_left (name, peer_guid, peer_port, peer_name, peer_host)
          topk by (job, instance, guid, port) (1, count_over_time(infiniband_link_info[2h])) ^ 0
      - record: infiniband_link:flapping
        expr: >-
          infiniband_link:link_downs:24h >= 2 and on (job, instance, peer_guid, peer_port)
          label_replace(label_replace(infiniband_port:link_downs:24h >= 2,
            "peer_guid", "$1", "guid", "(.*)"), "peer_port", "$1", "port", "(.*)")
      - record: infiniband_port:flapping
        expr: >-
          max by (job, instance, name, port) (infiniband_link:flapping or
            label_replace(label_replace(infiniband_link:flapping,
              "name", "$1", "peer_name", "(.*)"), "port", "$1", "peer_port", "(.*)"))
      # The adapters of hosts whose own alert tells of a link, and the fabric's findings but for those at them.
      - record: rdma_device:host_has_link_alert
        expr: >-
          label_replace(rdma_device_info and on (job, instance)
            rdma_port_findings{rule=~"port-not-active|no-active-port|port-lost|port-slow|expectation-unmet"},
            "peer_name", "$1", "description", "(.*)")
      - record: infiniband_port:findings
        expr: >-
          infiniband_port_findings
          unless (infiniband_port_findings{rule=~"node-lost|adapter-missing"}
            and on (node_guid) rdma_device:host_has_link_alert)
          unless (infiniband_port_findings{rule=~"link-lost|link-not-active|link-narrow|link-slow"}
            and on (peer_name) rdma_device:host_has_link_alert{peer_name!=""})
      # `metrics` has no earlier sweep, so Prometheus remembers for it: the ports that led to a switch, and are down.
      - record: infiniband_port:lost_switch_link
        expr: >-
          max by (job, instance, guid, port, name, peer_guid, peer_port, peer_name) (
            label_replace(label_replace(label_replace(label_replace(
              last_over_time(infiniband_switch_uplink_info{uplink_type="SW"}[24h]),
              "name", "$1", "switch", "(.*)"), "peer_guid", "$1", "uplink_guid", "(.*)"),
              "peer_name", "$1", "uplink", "(.*)"), "peer_port", "$1", "uplink_port", "(.*)"))
          and on (job, instance, guid, port) infiniband_switch_port_state_id == 1
          and on (job, instance) infiniband_rules_not_run{rule="link-lost"}
      - record: infiniband_port:lost_switch
        expr: >-
          infiniband_port:lost_switch_link unless on (job, instance, peer_guid)
          label_replace(infiniband_switch_info, "peer_guid", "$1", "guid", "(.*)")

      # serve holds a finding for ten minutes, so no scrape has to catch the sweep that made it.
      - alert: InfinibandLinkErrors
        expr: >-
          max_over_time(infiniband_port_recent_findings{rule="link-errors", severity="error"}[5m]) > 0
          unless on (job, instance, name, port) infiniband_port:flapping
        labels: {severity: critical}
        annotations:
          summary: >-
            Errors on {{ $labels.name }} port {{ $labels.port }} <-> {{ $labels.peer_name }} port {{ $labels.peer_port }}
      - alert: InfinibandLinkFlapping
        expr: >-
          max by (job, instance, name, port, peer_name, peer_port) (infiniband_link:flapping
            or (infiniband_port_findings{rule="link-flapping", severity="error"}
              unless on (job, instance, name, port) infiniband_port:flapping))
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.name }} port {{ $labels.port }} <-> {{ $labels.peer_name }} port {{ $labels.peer_port }}
            keeps going down, with both ends running
      # The adapters of one host give one alert.
      - alert: InfinibandNodeRestarting
        expr: >-
          max by (job, instance, name, guid) (label_replace(label_replace(label_replace(label_replace(
            infiniband_link:link_downs:24h >= 3 unless infiniband_link:flapping,
            "name", "$1", "peer_name", "(.*)"), "guid", "$1", "peer_guid", "(.*)"),
            "name", "$1", "peer_host", "(.+)"), "guid", "", "peer_host", ".+"))
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.name }} has left the fabric three times or more in a day: it may keep restarting'
      # Without link-lost: one end of each link, and one alert for all the links of a switch that is gone.
      - alert: InfinibandSwitchLinkDown
        expr: >-
          (infiniband_port:findings{rule="link-lost"} > 0
            or ((infiniband_port:lost_switch_link unless infiniband_port:lost_switch)
              and on (job, instance, guid, port) last_over_time(infiniband_link_info[24h])))
          unless on (job, instance, name, port) infiniband_port:flapping
          or count by (job, instance, peer_guid, peer_name) (infiniband_port:lost_switch)
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ if $labels.name }}{{ $labels.name }} port {{ $labels.port }} has lost its link{{ with $labels.peer_name }} to {{ . }}
            port {{ $labels.peer_port }}{{ end }}{{ else }}{{ $labels.peer_name }} is gone, with all its links{{ end }}
      - alert: InfinibandFault
        expr: infiniband_port:findings{severity="error", rule!~"link-errors|link-flapping|link-lost|switch-hot"} > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: &finding >-
            {{ $labels.rule }}{{ with $labels.name }} at {{ . }}{{ if ne $labels.port "0" }} port {{ $labels.port }}{{ end }}{{ end }}
            {{- with $labels.peer_name }} <-> {{ . }} port {{ $labels.peer_port }}{{ end }}
      - alert: InfinibandDegraded
        expr: >-
          infiniband_port:findings{severity="warning",
            rule!~"link-flapping|link-lost|optics-weak|module-hot|fan-failed|pcie-degraded|cable-dark"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: *finding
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

      - alert: InfinibandHistoryNotWritten
        expr: infiniband_history_success == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} cannot write the history of its fabric: its log says why'

  # These need `serve --physical`, which reads every five minutes: to wait six is to ask for two readings.
  - name: rdmascope-physical
    rules:
      - alert: InfinibandSwitchHot
        expr: infiniband_port_findings{rule="switch-hot"} > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.name }} is hotter than its limit
      - alert: InfinibandFanFailed
        expr: infiniband_port_findings{rule="fan-failed"} > 0
        for: 6m
        labels: {severity: warning}
        annotations:
          summary: >-
            A fan of {{ $labels.name }} has failed
      - alert: InfinibandModuleHot
        expr: infiniband_port_findings{rule="module-hot"} > 0
        for: 6m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.name }}{{ if ne $labels.port "0" }} port {{ $labels.port }}{{ end }} has a module that is hotter than its limit
      - alert: InfinibandOpticsWeak
        expr: infiniband_port_findings{rule="optics-weak"} > 0
        for: 6m
        labels: {severity: warning}
        annotations:
          summary: >-
            Too little light on {{ $labels.name }} port {{ $labels.port }} <-> {{ $labels.peer_name }} port {{ $labels.peer_port }}
      - alert: InfinibandPcieDegraded
        expr: infiniband_port_findings{rule="pcie-degraded"} > 0
        for: 6m
        labels: {severity: warning}
        annotations:
          summary: >-
            The PCIe link of {{ $labels.name }} holds its port back
      - alert: InfinibandCablesDark
        expr: infiniband_port_findings{rule="cable-dark"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: >-
            A switch seems to be off: follow the cable in {{ $labels.name }} port {{ $labels.port }}
      - alert: InfinibandPhysicalNotRead
        expr: infiniband_physical_nodes_unread > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} cannot read the hardware of {{ $value }} nodes'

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
      # Unless the fabric's alert has the link. That one may be a round behind, so this one waits.
      - alert: RdmaPortFlapping
        expr: >-
          (increase(rdma_port_link_downed_total[24h]) - resets(rdma_port_xmit_packets_total[24h])
            or increase(rdma_port_link_downed_total[24h])) >= 2
          and increase(rdma_port_link_downed_total[1h]) > 0
          unless on (job, instance, device, port) (rdma_port_info and on (port_guid)
            label_replace(infiniband_link:flapping, "port_guid", "$1", "peer_guid", "(.*)"))
          or increase(rdma_port_carrier_losses_total[1h]) >= 2 unless resets(rdma_port_carrier_losses_total[1h]) > 0
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.device }} port {{ $labels.port }} on {{ $labels.instance }} keeps going down'
      # A link that falls damages frames too, and has its own alert.
      - alert: RdmaEthernetErrors
        expr: >-
          (increase(rdma_port_crc_errors_total[1h]) > 120 or increase(rdma_port_fec_failures_total[1h]) > 120)
          unless increase(rdma_port_carrier_losses_total[1h]) >= 2
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: 'The link of {{ $labels.device }} port {{ $labels.port }} on {{ $labels.instance }} damages frames'
      - alert: RdmaAdapterStalled
        expr: increase(rdma_port_pause_storms_total[1h]) > 0 or increase(rdma_port_pci_errors_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.device }} on {{ $labels.instance }} had a pause storm, or could not reach memory'
      # The cause is in the network or at a peer, so this is no reason to drain the node.
      - alert: RdmaPortPaused
        expr: rate(rdma_port_rcv_pause_seconds_total[5m]) > 0.5
        for: 15m
        labels: {severity: info}
        annotations:
          summary: 'The switch pauses {{ $labels.device }} port {{ $labels.port }} on {{ $labels.instance }} most of the time'
      - alert: RdmaDeviceLost
        expr: rdma_devices < max_over_time(rdma_devices[24h])
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} has fewer RDMA devices than before'
      - alert: RdmaHostNotWatched
        expr: >-
          rdma_sweep_success == 0 or up{job=~"rdmascope.*"} == 0
          or (time() - rdma_sweep_timestamp_seconds > 300 unless time() - infiniband_sweep_timestamp_seconds > 300)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No fresh metrics come from {{ $labels.instance }}
