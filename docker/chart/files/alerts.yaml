# A Prometheus rule file. With metrics.prometheusRule.enabled, the chart installs it as a PrometheusRule.
groups:
  - name: scrim
    rules:
      - alert: ScrimHasNoLeader
        expr: absent(scrim_leader{lease="scrim-controller-gameservers"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of scrim-controller leads, so no game server is started or replaced.
          description: Read the controller's log. It also waits while Agones's controller holds its Lease.
      - alert: ScrimReplicaIsDown
        expr: up{app_kubernetes_io_name="scrim"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.app_kubernetes_io_component }} at {{ $labels.instance }} does not answer.
          description: Describe its Pod, and read its log.
      - alert: ScrimCannotWatch
        expr: sum by (instance, resource) (rate(scrim_kube_watch_errors_total[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The replica at {{ $labels.instance }} keeps failing to watch {{ $labels.resource }}.
          description: It may act on old data. Its log has kube-apiserver's answer.
      - alert: ScrimAllocationsFail
        expr: >-
          sum(rate(agones_gameserver_allocations_duration_seconds_count{status!~"Allocated|UnAllocated"}[5m]))
          / sum(rate(agones_gameserver_allocations_duration_seconds_count[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of allocations end in an error or in Contention."
          description: The logs of scrim-apiserver and scrim-allocator have each error.
      - alert: ScrimAllocationsFindNoServer
        expr: >-
          sum(rate(agones_gameserver_allocations_duration_seconds_count{status="UnAllocated"}[5m]))
          / sum(rate(agones_gameserver_allocations_duration_seconds_count[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of allocations find no server."
          description: A buffer is too small, new servers start too slowly, or a selector matches no Fleet.
      - alert: ScrimFleetHasNoReadyServer
        expr: >-
          agones_fleets_replicas_count{type="ready"} == 0
          and ignoring (type) agones_fleets_replicas_count{type="desired"} > ignoring (type) agones_fleets_replicas_count{type="allocated"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The Fleet {{ $labels.namespace }}/{{ $labels.name }} should have Ready servers, and has none.
          description: Its Events, and those of its Pods, say why.
      - alert: ScrimAutoscalerCannotScale
        expr: agones_fleet_autoscalers_able_to_scale == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The FleetAutoscaler {{ $labels.namespace }}/{{ $labels.name }} cannot scale {{ $labels.fleet_name }}.
          description: Its Events say why.
      - alert: ScrimAutoscalerIsAtItsMaximum
        expr: agones_fleet_autoscalers_desired_replicas_count >= ignoring (type) agones_fleet_autoscalers_buffer_limits{type="max"}
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The FleetAutoscaler {{ $labels.namespace }}/{{ $labels.name }} has reached maxReplicas.
          description: Further allocations use up the buffer.
