# Alert rules for Prometheus. Every node of a broker gives the same figures, so the rules drop the label "instance".
# `parley-cli diagnose` gives the cause of an alert, and its remedy.
groups:
  - name: parley
    rules:
      - alert: ParleyDown
        expr: max_over_time(parley_transmission_messages[1h]) unless parley_transmission_messages
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "A node has stopped giving its figures. It is down, or cannot read its store."

      - alert: ParleyQueueDisabled
        expr: min without (instance) (parley_queue_enabled) == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "Queue {{ $labels.queue }} is disabled."

      - alert: ParleyQueueNotRead
        expr: max without (instance) (parley_queue_oldest_age_seconds{queue!="[sys].[mailboxes]"}) > 300
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "A message has waited {{ $value | humanizeDuration }} in {{ $labels.queue }}. Its readers are missing, stuck or too slow."

      - alert: ParleyMessagesFailed
        expr: max without (instance) (parley_failed_messages) > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} messages for {{ $labels.queue }} wait for an operator as {{ $labels.place }}. See parley-cli failures."

      - alert: ParleyManyMessagesFailed
        expr: min without (instance) (parley_failures_complete) == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "More messages have failed than the metrics count. See parley-cli failures."

      - alert: ParleyTransmissionStuck
        expr: max without (instance) (parley_transmission_oldest_age_seconds) > 300
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "A message has been in transmission for {{ $value | humanizeDuration }}. A route, a peer or a certificate is wrong."

      - alert: ParleyRequestsStuck
        expr: max without (instance) (parley_requests_oldest_age_seconds) > 300
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "What was sent through {{ $labels.source }} does not arrive."

      - alert: ParleyRequestsUnreachable
        expr: min without (instance) (parley_requests_reachable) == 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "The source {{ $labels.source }} cannot be read."

      - alert: ParleyQueueNearlyFull
        expr: max without (instance) (parley_queue_quota_used_ratio) > 0.8
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "Queue {{ $labels.queue }} has used {{ $value | humanizePercentage }} of its quota. A SEND will soon be refused."

      - alert: ParleyTransmissionNearlyFull
        expr: max without (instance) (parley_transmission_quota_used_ratio) > 0.8
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "The transmission queue has used {{ $value | humanizePercentage }} of its quota. A SEND will soon be refused."

      - alert: ParleyDiskFilling
        expr: predict_linear(parley_disk_free_bytes[1h], 86400) < 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "The store's disk will be full within a day."

      - alert: ParleyDialogsNotEnded
        expr: max without (instance) (delta(parley_endpoints{state=~"DISCONNECTED_INBOUND|ERROR"}[1d])) > 1000
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "One side does not end its dialogs, which pile up as {{ $labels.state }}."

      - alert: ParleyBranchesInDoubt
        expr: max without (instance) (parley_branches_in_doubt) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value }} branches are in doubt, and keep their conversation groups locked."
