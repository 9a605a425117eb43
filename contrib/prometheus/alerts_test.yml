# promtool test rules alerts_test.yml
rule_files: [alerts.yml]
tests:
  - name: a history that cannot be written
    interval: 1m
    input_series:
      - series: 'infiniband_history_success{instance="a"}'
        values: 1 0 1 1 0 0 0 0
    alert_rule_test:
      - eval_time: 3m
        alertname: InfinibandHistoryNotWritten
      - eval_time: 7m
        alertname: InfinibandHistoryNotWritten
        exp_alerts:
          - exp_labels: {instance: "a", severity: "warning"}
            exp_annotations: {summary: "a cannot write the history of its fabric: its log says why"}

  # A burst that no scrape saw in infiniband_port_findings.
  - interval: 1m
    input_series:
      - series: 'infiniband_port_recent_findings{rule="link-errors", severity="error", name="leaf07", port="23", peer_name="spine02", peer_port="7"}'
        values: _ _ 1x9 stale
    alert_rule_test:
      - {eval_time: 1m, alertname: InfinibandLinkErrors}
      - eval_time: 15m
        alertname: InfinibandLinkErrors
        exp_alerts:
          - exp_labels: {rule: "link-errors", severity: "critical", name: "leaf07", port: "23", peer_name: "spine02", peer_port: "7"}
            exp_annotations: {summary: "Errors on leaf07 port 23 <-> spine02 port 7"}
      - {eval_time: 20m, alertname: InfinibandLinkErrors}

  # A link between switches falls twice, has errors, and then stays down: one alert.
  - interval: 1m
    input_series:
      - series: 'infiniband_switch_port_link_downed_total{guid="0x1", port="3"}'
        values: 5x9 6x9 7x9 8x90
      - series: 'infiniband_switch_port_link_downed_total{guid="0x2", port="7"}'
        values: 0x9 1x9 2x9 3x90
      - series: 'infiniband_link_info{guid="0x1", port="3", name="leaf07", peer_guid="0x2", peer_port="7", peer_name="spine02"}'
        values: 1x29 stale
      - series: 'infiniband_port_recent_findings{rule="link-errors", severity="error", name="spine02", port="7", peer_name="leaf07", peer_port="3"}'
        values: _x20 1x9 stale
      - series: 'infiniband_port_findings{rule="link-lost", severity="warning", name="leaf07", port="3", peer_name="spine02", peer_port="7"}'
        values: _x30 1x90
    alert_rule_test:
      - {eval_time: 15m, alertname: InfinibandLinkFlapping}
      - eval_time: 25m
        alertname: InfinibandLinkFlapping
        exp_alerts: &flapping
          - exp_labels: {port: "3", name: "leaf07", peer_port: "7", peer_name: "spine02", severity: "critical"}
            exp_annotations: {summary: "leaf07 port 3 <-> spine02 port 7 keeps going down, with both ends running"}
      - {eval_time: 25m, alertname: InfinibandLinkErrors}
      - {eval_time: 50m, alertname: InfinibandLinkFlapping, exp_alerts: *flapping}
      - {eval_time: 50m, alertname: InfinibandSwitchLinkDown}
      - {eval_time: 50m, alertname: InfinibandDegraded}
      - {eval_time: 50m, alertname: InfinibandNodeRestarting}
      - {eval_time: 100m, alertname: InfinibandLinkFlapping}
      - eval_time: 100m
        alertname: InfinibandSwitchLinkDown
        exp_alerts:
          - exp_labels: {rule: "link-lost", port: "3", name: "leaf07", peer_port: "7", peer_name: "spine02", severity: "warning"}
            exp_annotations: {summary: "leaf07 port 3 has lost its link to spine02 port 7"}

  - name: from `metrics`, a link between switches goes down, and later a spine with two links
    interval: 1m
    input_series:
      - {series: 'infiniband_rules_not_run{rule="link-lost"}', values: 1x30}
      - {series: 'infiniband_switch_info{guid="0x1"}', values: 1x30}
      - {series: 'infiniband_switch_info{guid="0x2"}', values: 1x30}
      - {series: 'infiniband_switch_info{guid="0x3"}', values: 1x19 stale}
      - {series: 'infiniband_switch_port_state_id{guid="0x1", port="3"}', values: 4x4 1x9 4x15}
      - {series: 'infiniband_switch_port_state_id{guid="0x2", port="7"}', values: 4x4 1x9 4x15}
      - {series: 'infiniband_switch_port_state_id{guid="0x1", port="4"}', values: 4x19 1x10}
      - {series: 'infiniband_switch_port_state_id{guid="0x1", port="5"}', values: 4x19 1x10}
      - {series: 'infiniband_link_info{guid="0x1", port="3"}', values: 1x4 stale}
      - {series: 'infiniband_link_info{guid="0x1", port="4"}', values: 1x19 stale}
      - series: 'infiniband_switch_uplink_info{guid="0x1", port="3", switch="leaf07", uplink="spine02", uplink_guid="0x2", uplink_port="7", uplink_type="SW"}'
        values: 1x4 stale
      - series: 'infiniband_switch_uplink_info{guid="0x2", port="7", switch="spine02", uplink="leaf07", uplink_guid="0x1", uplink_port="3", uplink_type="SW"}'
        values: 1x4 stale
      - series: 'infiniband_switch_uplink_info{guid="0x1", port="4", switch="leaf07", uplink="spine03", uplink_guid="0x3", uplink_port="7", uplink_type="SW"}'
        values: 1x19 stale
      - series: 'infiniband_switch_uplink_info{guid="0x1", port="5", switch="leaf07", uplink="spine03", uplink_guid="0x3", uplink_port="8", uplink_type="SW"}'
        values: 1x19 stale
    alert_rule_test:
      - {eval_time: 4m, alertname: InfinibandSwitchLinkDown}
      - eval_time: 10m
        alertname: InfinibandSwitchLinkDown
        exp_alerts:
          - exp_labels: {guid: "0x1", port: "3", name: "leaf07", peer_guid: "0x2", peer_port: "7", peer_name: "spine02", severity: "warning"}
            exp_annotations: {summary: "leaf07 port 3 has lost its link to spine02 port 7"}
      - eval_time: 25m
        alertname: InfinibandSwitchLinkDown
        exp_alerts:
          - exp_labels: {peer_guid: "0x3", peer_name: "spine03", severity: "warning"}
            exp_annotations: {summary: "spine03 is gone, with all its links"}

  - name: gpu01 tells of its own links, and gpu02 is not watched
    interval: 1m
    input_series:
      - {series: 'rdma_device_info{instance="gpu01", node_guid="0xa", description="gpu01 mlx5_0"}', values: 1x20}
      - {series: 'rdma_device_info{instance="gpu01", node_guid="0xb", description="gpu01 mlx5_1"}', values: 1x20}
      - {series: 'rdma_port_findings{instance="gpu01", rule="port-lost", severity="warning", name="mlx5_0"}', values: 1x20}
      - {series: 'rdma_port_findings{instance="gpu01", rule="port-not-active", severity="error", name="mlx5_1"}', values: 1x20}
      - {series: 'infiniband_port_findings{rule="node-lost", severity="warning", node_guid="0xa", name="gpu01 mlx5_0", port="0"}', values: 1x20}
      - {series: 'infiniband_port_findings{rule="link-not-active", severity="error", node_guid="0x1", peer_name="gpu01 mlx5_1"}', values: 1x20}
      - {series: 'infiniband_port_findings{rule="node-lost", severity="warning", node_guid="0xc", name="gpu02 mlx5_0", port="0"}', values: 1x20}
    alert_rule_test:
      - {eval_time: 18m, alertname: InfinibandFault}
      - eval_time: 18m
        alertname: InfinibandDegraded
        exp_alerts:
          - exp_labels: {rule: "node-lost", severity: "warning", node_guid: "0xc", name: "gpu02 mlx5_0", port: "0"}
            exp_annotations: {summary: "node-lost at gpu02 mlx5_0"}
      - eval_time: 18m
        alertname: RdmaHostDegraded
        exp_alerts:
          - exp_labels: {instance: "gpu01", rule: "port-lost", severity: "warning", name: "mlx5_0"}
            exp_annotations: {summary: "port-lost on gpu01 mlx5_0"}

  # A host with two adapters restarts three times. One of them counts a link-down each time that it comes up.
  - interval: 1m
    input_series:
      - series: 'infiniband_switch_port_link_downed_total{guid="0x1", port="1"}'
        values: 0x9 1x9 2x9 3x20
      - series: 'infiniband_switch_port_link_downed_total{guid="0x2", port="1"}'
        values: 0x9 1x9 2x9 3x20
      - series: 'infiniband_hca_port_link_downed_total{guid="0xa", port="1"}'
        values: 0x9 0 1x8 0 1x8 0 1x19
      - series: 'infiniband_hca_port_transmit_packets_total{guid="0xa", port="1"}'
        values: 0+9x9 0+9x9 0+9x9 0+9x20
      - series: 'infiniband_link_info{guid="0x1", port="1", name="leaf01", peer_guid="0xa", peer_port="1", peer_name="gpu01 mlx5_0", peer_host="gpu01"}'
        values: 1x50
      - series: 'infiniband_link_info{guid="0x2", port="1", name="leaf02", peer_guid="0xb", peer_port="1", peer_name="gpu01 mlx5_1", peer_host="gpu01"}'
        values: 1x50
    alert_rule_test:
      - {eval_time: 25m, alertname: InfinibandNodeRestarting}
      - {eval_time: 25m, alertname: InfinibandLinkFlapping}
      - {eval_time: 40m, alertname: InfinibandLinkFlapping}
      - eval_time: 40m
        alertname: InfinibandNodeRestarting
        exp_alerts:
          - exp_labels: {name: "gpu01", severity: "warning"}
            exp_annotations: {summary: "gpu01 has left the fabric three times or more in a day: it may keep restarting"}

  # A host's link flaps, and both the host and the fabric are watched: one alert.
  - interval: 1m
    input_series:
      - series: 'infiniband_switch_port_link_downed_total{guid="0x1", port="1"}'
        values: 0x9 1x9 2x20
      - series: 'infiniband_hca_port_link_downed_total{guid="0xa", port="1"}'
        values: 0x9 1x9 2x20
      - series: 'infiniband_hca_port_transmit_packets_total{guid="0xa", port="1"}'
        values: 0+9x40
      - series: 'infiniband_link_info{guid="0x1", port="1", name="leaf01", peer_guid="0xa", peer_port="1", peer_name="gpu01 mlx5_0", peer_host="gpu01"}'
        values: 1x40
      - series: 'rdma_port_link_downed_total{instance="gpu01", device="mlx5_0", port="1"}'
        values: 0x9 1x9 2x20
      - series: 'rdma_port_info{instance="gpu01", device="mlx5_0", port="1", port_guid="0xa"}'
        values: 1x40
    alert_rule_test:
      - {eval_time: 30m, alertname: RdmaPortFlapping}
      - eval_time: 30m
        alertname: InfinibandLinkFlapping
        exp_alerts:
          - exp_labels: {port: "1", name: "leaf01", peer_port: "1", peer_name: "gpu01 mlx5_0", severity: "critical"}
            exp_annotations: {summary: "leaf01 port 1 <-> gpu01 mlx5_0 port 1 keeps going down, with both ends running"}

  - interval: 1m
    input_series:
      - series: 'infiniband_port_findings{rule="node-lost", severity="error", name="spine02", port="0"}'
        values: 1x5
    alert_rule_test:
      - eval_time: 3m
        alertname: InfinibandFault
        exp_alerts:
          - exp_labels: {rule: "node-lost", severity: "critical", name: "spine02", port: "0"}
            exp_annotations: {summary: "node-lost at spine02"}

  - interval: 1m
    input_series:
      - series: 'infiniband_port_findings{rule="no-sm", severity="error"}'
        values: 1x5
    alert_rule_test:
      - {eval_time: 1m, alertname: InfinibandFault}
      - eval_time: 3m
        alertname: InfinibandFault
        exp_alerts:
          - exp_labels: {rule: "no-sm", severity: "critical"}
            exp_annotations: {summary: "no-sm"}

  - interval: 1m
    input_series:
      - series: 'infiniband_port_findings{rule="link-narrow", severity="warning", name="leaf07", port="23", peer_name="spine02", peer_port="7"}'
        values: 1x20
    alert_rule_test:
      - {eval_time: 10m, alertname: InfinibandDegraded}
      - eval_time: 16m
        alertname: InfinibandDegraded
        exp_alerts:
          - exp_labels: {rule: "link-narrow", severity: "warning", name: "leaf07", port: "23", peer_name: "spine02", peer_port: "7"}
            exp_annotations: {summary: "link-narrow at leaf07 port 23 <-> spine02 port 7"}

  - interval: 1m
    input_series:
      - series: 'infiniband_sm_activity_total{name="manager01"}'
        values: 900+10x4 5+10x30
    alert_rule_test:
      - {eval_time: 4m, alertname: InfinibandSubnetManagerRestarted}
      - eval_time: 6m
        alertname: InfinibandSubnetManagerRestarted
        exp_alerts:
          - exp_labels: {name: "manager01", severity: "warning"}
            exp_annotations: {summary: "The subnet manager at manager01 has restarted"}
      - {eval_time: 25m, alertname: InfinibandSubnetManagerRestarted}

  - interval: 1m
    input_series:
      - series: 'infiniband_sweep_success{instance="a"}'
        values: 1x20
      - series: 'infiniband_sweep_timestamp_seconds{instance="a"}'
        values: 0+60x5 300x15
    alert_rule_test:
      - {eval_time: 9m, alertname: InfinibandNotWatched}
      - eval_time: 14m
        alertname: InfinibandNotWatched
        exp_alerts:
          - exp_labels: {instance: "a", severity: "critical"}
            exp_annotations: {summary: "a cannot sweep its fabric"}

  - interval: 1m
    input_series:
      - series: 'rdma_port_findings{instance="a", rule="port-not-active", severity="error", name="mlx5_0"}'
        values: 1x5
    alert_rule_test:
      - {eval_time: 1m, alertname: RdmaHostFault}
      - eval_time: 3m
        alertname: RdmaHostFault
        exp_alerts:
          - exp_labels: {instance: "a", rule: "port-not-active", severity: "critical", name: "mlx5_0"}
            exp_annotations: {summary: "port-not-active on a mlx5_0"}

  - interval: 1m
    input_series:
      - series: 'rdma_port_findings{instance="a", rule="pcie-degraded", severity="warning", name="mlx5_0"}'
        values: 1x20
    alert_rule_test:
      - {eval_time: 10m, alertname: RdmaHostDegraded}
      - eval_time: 16m
        alertname: RdmaHostDegraded
        exp_alerts:
          - exp_labels: {instance: "a", rule: "pcie-degraded", severity: "warning", name: "mlx5_0"}
            exp_annotations: {summary: "pcie-degraded on a mlx5_0"}

  - interval: 1m
    input_series:
      - series: 'rdma_port_link_downed_total{instance="a", device="mlx5_0", port="1"}'
        values: 0x9 1x9 2x90
    alert_rule_test:
      - {eval_time: 15m, alertname: RdmaPortFlapping}
      - eval_time: 25m
        alertname: RdmaPortFlapping
        exp_alerts:
          - exp_labels: {instance: "a", device: "mlx5_0", port: "1", severity: "warning"}
            exp_annotations: {summary: "mlx5_0 port 1 on a keeps going down"}
      - {eval_time: 90m, alertname: RdmaPortFlapping}

  - interval: 1m
    input_series:
      - series: 'rdma_devices{instance="a"}'
        values: 8x4 7x10
    alert_rule_test:
      - {eval_time: 6m, alertname: RdmaDeviceLost}
      - eval_time: 11m
        alertname: RdmaDeviceLost
        exp_alerts:
          - exp_labels: {instance: "a", severity: "critical"}
            exp_annotations: {summary: "a has fewer RDMA devices than before"}

  - interval: 1m
    input_series:
      - series: 'up{instance="a", job="rdmascope-hosts"}'
        values: 1x4 0x10
    alert_rule_test:
      - {eval_time: 6m, alertname: RdmaHostNotWatched}
      - eval_time: 11m
        alertname: RdmaHostNotWatched
        exp_alerts:
          - exp_labels: {instance: "a", job: "rdmascope-hosts", severity: "warning"}
            exp_annotations: {summary: "No fresh metrics come from a"}

  # RoCE: a bad cable, a link that falls, a stalled adapter, a congested path, and a host that restarted.
  - interval: 1m
    input_series:
      - series: 'rdma_port_crc_errors_total{instance="gpu1", device="mlx5_0", port="1"}'
        values: 0+20x40
      - series: 'rdma_port_fec_failures_total{instance="gpu1", device="mlx5_0", port="1"}'
        values: 0+90x40
      - series: 'rdma_port_crc_errors_total{instance="gpu1", device="mlx5_1", port="1"}'
        values: 0+20x40
      - series: 'rdma_port_carrier_losses_total{instance="gpu1", device="mlx5_1", port="1"}'
        values: 1x4 2x4 3x30
      - series: 'rdma_port_pause_storms_total{instance="gpu1", device="mlx5_2", port="1"}'
        values: 0x20 1x20
      - series: 'rdma_port_rcv_pause_seconds_total{instance="gpu1", device="mlx5_3", port="1"}'
        values: 0+40x40
      - series: 'rdma_port_retransmissions_total{instance="gpu1", device="mlx5_3", port="1"}'
        values: 0+9000x40
      - series: 'rdma_port_carrier_losses_total{instance="gpu1", device="mlx5_4", port="1"}'
        values: 5x9 2x30
      - series: 'rdma_port_crc_errors_total{instance="gpu1", device="mlx5_4", port="1"}'
        values: 0+1x40
      - series: 'rdma_port_fec_corrections_total{instance="gpu1", device="mlx5_4", port="1"}'
        values: 0+900000x40
    alert_rule_test:
      - eval_time: 30m
        alertname: RdmaEthernetErrors
        exp_alerts:
          - exp_labels: {instance: "gpu1", device: "mlx5_0", port: "1", severity: "warning"}
            exp_annotations: {summary: "The link of mlx5_0 port 1 on gpu1 damages frames"}
      - eval_time: 30m
        alertname: RdmaPortFlapping
        exp_alerts:
          - exp_labels: {instance: "gpu1", device: "mlx5_1", port: "1", severity: "warning"}
            exp_annotations: {summary: "mlx5_1 port 1 on gpu1 keeps going down"}
      - eval_time: 30m
        alertname: RdmaAdapterStalled
        exp_alerts:
          - exp_labels: {instance: "gpu1", device: "mlx5_2", port: "1", severity: "warning"}
            exp_annotations: {summary: "mlx5_2 on gpu1 had a pause storm, or could not reach memory"}
      - eval_time: 30m
        alertname: RdmaPortPaused
        exp_alerts:
          - exp_labels: {instance: "gpu1", device: "mlx5_3", port: "1", severity: "info"}
            exp_annotations: {summary: "The switch pauses mlx5_3 port 1 on gpu1 most of the time"}

  # Each fault of the physical layer has its own alert, and no general one besides.
  - interval: 1m
    input_series:
      - series: 'infiniband_port_findings{rule="switch-hot", severity="error", name="leaf07", port="0"}'
        values: 1x40
      - series: 'infiniband_port_findings{rule="fan-failed", severity="warning", name="leaf07", port="0"}'
        values: 1x40
      - series: 'infiniband_port_findings{rule="module-hot", severity="warning", name="leaf07", port="23"}'
        values: 1x40
      - series: 'infiniband_port_findings{rule="optics-weak", severity="warning", name="leaf07", port="23", peer_name="spine02", peer_port="7"}'
        values: 1x40
      - series: 'infiniband_port_findings{rule="pcie-degraded", severity="warning", name="leaf07", port="0"}'
        values: 1x40
      - series: 'infiniband_port_findings{rule="cable-dark", severity="warning", name="leaf07", port="23"}'
        values: 1x40
      - series: 'infiniband_port_findings{rule="link-flapping", severity="error", name="leaf07", port="9", peer_name="spine02", peer_port="1"}'
        values: 1x40
      - series: 'infiniband_physical_nodes_unread{instance="a"}'
        values: 12x40
    alert_rule_test:
      - {eval_time: 20m, alertname: InfinibandFault}
      - {eval_time: 20m, alertname: InfinibandDegraded}
      - {eval_time: 4m, alertname: InfinibandOpticsWeak}
      - eval_time: 20m
        alertname: InfinibandSwitchHot
        exp_alerts:
          - exp_labels: {rule: "switch-hot", severity: "critical", name: "leaf07", port: "0"}
            exp_annotations: {summary: "leaf07 is hotter than its limit"}
      - eval_time: 20m
        alertname: InfinibandFanFailed
        exp_alerts:
          - exp_labels: {rule: "fan-failed", severity: "warning", name: "leaf07", port: "0"}
            exp_annotations: {summary: "A fan of leaf07 has failed"}
      - eval_time: 20m
        alertname: InfinibandModuleHot
        exp_alerts:
          - exp_labels: {rule: "module-hot", severity: "warning", name: "leaf07", port: "23"}
            exp_annotations: {summary: "leaf07 port 23 has a module that is hotter than its limit"}
      - eval_time: 20m
        alertname: InfinibandOpticsWeak
        exp_alerts:
          - exp_labels: {rule: "optics-weak", severity: "warning", name: "leaf07", port: "23", peer_name: "spine02", peer_port: "7"}
            exp_annotations: {summary: "Too little light on leaf07 port 23 <-> spine02 port 7"}
      - eval_time: 20m
        alertname: InfinibandPcieDegraded
        exp_alerts:
          - exp_labels: {rule: "pcie-degraded", severity: "warning", name: "leaf07", port: "0"}
            exp_annotations: {summary: "The PCIe link of leaf07 holds its port back"}
      - eval_time: 20m
        alertname: InfinibandCablesDark
        exp_alerts:
          - exp_labels: {rule: "cable-dark", severity: "warning", name: "leaf07", port: "23"}
            exp_annotations: {summary: "A switch seems to be off: follow the cable in leaf07 port 23"}
      - eval_time: 20m
        alertname: InfinibandLinkFlapping
        exp_alerts:
          - exp_labels: {severity: "critical", name: "leaf07", port: "9", peer_name: "spine02", peer_port: "1"}
            exp_annotations: {summary: "leaf07 port 9 <-> spine02 port 1 keeps going down, with both ends running"}
      - eval_time: 35m
        alertname: InfinibandPhysicalNotRead
        exp_alerts:
          - exp_labels: {instance: "a", severity: "warning"}
            exp_annotations: {summary: "a cannot read the hardware of 12 nodes"}
