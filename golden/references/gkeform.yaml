# A root module beside files of the user's own, in which the project's APIs are enabled.
name: {ref: var.name}
project: {ref: var.project, example: example-dev}
location: {ref: var.zone, example: europe-west1-b}
mode: standard
labels: {"*": {ref: var.labels}, team: {ref: local.team}}
deletion_protection: {ref: var.protected}
apis: false
terraform:
  beta: true
  scanner_skips: false
  providers:
    helm: {source: hashicorp/helm, version: "~> 3.0"}
network:
  name: {ref: google_compute_network.main.id}
  subnet: {ref: google_compute_subnetwork.gke.id}
  pods_range: {ref: 'google_compute_subnetwork.gke.secondary_ip_range[0].range_name'}
control_plane:
  access: public
  subnet: {ref: google_compute_subnetwork.endpoint.id} # unknown while planning
  authorized_networks:
    bastion: {ref: 'format("%s/32", local.bastion)'}
nodes:
  service_account: {ref: google_service_account.own.email}
  max_pods: {ref: var.max_pods, example: 64}
  disk_gb: {ref: var.disk_gb}
  tags: {"*": {ref: var.tags}}
lifecycle:
  ignore_changes: ['resource_labels["mesh_id"]']
pools:
  batch:
    name: {ref: '"${var.name}-batch"'}
    zones: [europe-west1-b, europe-west1-c]
    machine: {ref: var.batch_machine}
    size: {ref: var.batch_nodes}
    beta: false
    spot: {ref: var.spot}
    labels: {"*": {ref: '{for name, value in var.labels : "example.com/${name}" => value}'}}
    extra:
      node_config: {oauth_scopes: {"*": {ref: '[local.scope]'}}}
  general:
    zones: [europe-west1-b, europe-west1-c]
    machine: {ref: var.machine, example: e2-standard-4}
    size: {min: {ref: var.min_nodes}, max: {ref: var.max_nodes, example: 6}}
    upgrade: {max_surge: {ref: var.surge}}
    lifecycle: {ignore_changes: [node_config.labels]}
    extra:
      node_config: {kubelet_config: {pod_pids_limit: {ref: var.pids}}}
