# For 'promtool test rules': each alert fires, and none does for a first snapshot or a pause.
rule_files: [../../../../distribution/src/main/deploy/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'jet_cdc_state{job="jet-cdc",instance="a",changelog="broken",state="failed"}', values: 1x70}
      - {series: 'jet_cdc_state{job="jet-cdc",instance="b",changelog="broken",state="failed"}', values: 1x70}
      - {series: 'jet_cdc_state{job="jet-cdc",changelog="cut",state="running"}', values: 1x70}
      - {series: 'jet_cdc_phase{job="jet-cdc",changelog="cut",phase="reconnecting"}', values: 1x70}
      - {series: 'jet_cdc_silence_seconds{job="jet-cdc",changelog="cut"}', values: 0+60x70}
      - {series: 'jet_cdc_lag_seconds{job="jet-cdc",changelog="cut"}', values: 0+60x70}
      - {series: 'jet_cdc_table_waiting{job="jet-cdc",changelog="cut",table="t"}', values: 1x70}
      - {series: 'jet_cdc_state{job="jet-cdc",changelog="idle",state="paused"}', values: 1x70}
      - {series: 'jet_cdc_silence_seconds{job="jet-cdc",changelog="idle"}', values: 0+60x70}
      - {series: 'jet_cdc_lag_seconds{job="jet-cdc",changelog="idle"}', values: 0+60x70}
      - {series: 'jet_cdc_phase{job="jet-cdc",changelog="new",phase="snapshot"}', values: 1x70}
      - {series: 'jet_cdc_lag_seconds{job="jet-cdc",changelog="new"}', values: 0+60x70}
      - {series: 'up{job="jet-cdc",instance="c"}', values: 0x70}
    promql_expr_test:
      - expr: count by (alertname, changelog) (ALERTS{alertstate="firing"})
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="JetCdcChangeLogDown",changelog="broken"}', value: 1}
          - {labels: '{alertname="JetCdcDatabaseSilent",changelog="cut"}', value: 1}
          - {labels: '{alertname="JetCdcLagHigh",changelog="cut"}', value: 1}
          - {labels: '{alertname="JetCdcTableWaiting",changelog="cut"}', value: 1}
          - {labels: '{alertname="JetCdcPausedForLong",changelog="idle"}', value: 1}
          - {labels: '{alertname="JetCdcMemberDown"}', value: 1}
