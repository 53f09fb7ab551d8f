scenario: 1
name: A Job runs to its completions, or fails after its retries
games: [{image: "migrate:broken", exitAfter: 1s, exitCode: 1}]
steps:
  - apply:
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: sound}
        spec: {completions: 3, parallelism: 2, template: {spec: {restartPolicy: Never, containers: [{name: main, image: "migrate:sound"}]}}}
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: broken}
        spec: {backoffLimit: 1, template: {spec: {restartPolicy: Never, containers: [{name: main, image: "migrate:broken"}]}}}
  - expect: {ref: job/sound, has: {status: {succeeded: 3, conditions: {$contains: {type: Complete}}}}}
  - expect: {ref: job/broken, has: {status: {failed: 2, conditions: {$contains: {type: Failed, reason: BackoffLimitExceeded}}}}, within: 20s}
