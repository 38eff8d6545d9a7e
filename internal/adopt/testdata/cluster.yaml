description: 'Costs ${money}'
futureFeature: {enabled: true}
location: europe-west1-b
masterAuth: {clientKey: SECRET, clusterCaCertificate: SECRET, password: SECRET}
name: shop
networkConfig:
  network: projects/example-dev/global/networks/default
  subnetwork: projects/example-dev/regions/europe-west1/subnetworks/default
nodePools:
- name: default-pool
  autoscaling: {enabled: true, totalMaxNodeCount: 5}
  config:
    machineType: e2-medium
    metadata: {ssh-keys: SECRET}
    serviceAccount: default
    taints: [{key: a, value: b, effect: NO_SCHEDULE}]
releaseChannel: {channel: STABLE}
resourceLabels: {team: web}
selfLink: https://container.googleapis.com/v1/projects/example-dev/zones/europe-west1-b/clusters/shop
shieldedNodes: {enabled: true}
status: RUNNING
