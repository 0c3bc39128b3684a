# Prometheus alert rules for change logs. Every member reports all of its cluster's change logs, so each rule
# takes them together. Give each cluster a scrape job of its own, named jet-cdc or jet-cdc-SOMETHING.
groups:
  - name: jet-cdc
    rules:
      - alert: JetCdcChangeLogDown
        expr: max by (job, changelog, state) (jet_cdc_state{state=~"failed|stopped"}) == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'The change log {{ $labels.changelog }} has {{ $labels.state }}'
          description: "'jet-cdc changelog info {{ $labels.changelog }}' gives the reason and the remedy."
      - alert: JetCdcDatabaseSilent
        expr: >-
          min by (job, changelog) (jet_cdc_silence_seconds) > 15
          and on (job, changelog) jet_cdc_state{state=~"starting|running"} == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: 'The change log {{ $labels.changelog }} does not hear its database'
          description: The database or the network is down, or the destination takes nothing.
      - alert: JetCdcLagHigh
        expr: >-
          min by (job, changelog) (jet_cdc_lag_seconds) > 60
          and on (job, changelog) jet_cdc_phase{phase!="snapshot"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: 'The change log {{ $labels.changelog }} is {{ $value | humanizeDuration }} behind'
          description: The database keeps its log meanwhile, so watch its disk.
      - alert: JetCdcTableWaiting
        expr: max by (job, changelog, table) (jet_cdc_table_waiting) == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.changelog }} cannot capture {{ $labels.table }}'
          description: "'jet-cdc check' on that table gives the reason and the remedy."
      - alert: JetCdcPausedForLong
        expr: max by (job, changelog) (jet_cdc_state{state="paused"}) == 1
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: 'The change log {{ $labels.changelog }} has been paused for an hour'
          description: PostgreSQL keeps its WAL for it, and MySQL may purge the binlog that it needs.
      - alert: JetCdcMemberDown
        expr: up{job=~"jet-cdc.*"} == 0 or jet_cdc_status_age_seconds > 15
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: 'The member {{ $labels.instance }} does not answer, or does not reach its cluster'
          description: If it is the only one, nothing is captured.
