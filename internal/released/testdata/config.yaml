version: 1
severity:
  pending-delete: error
  autoname-stale: note
  autoname-missing: warning
ignore:
  - check: autoname-missing
    urn: "*::worker"
    reason: It is about to be removed.
  - check: init-errors
    reason: The next update retries.
autonamed:
  acme:index/queue:Queue: [queueName]
