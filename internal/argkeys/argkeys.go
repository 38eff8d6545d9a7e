// Package argkeys holds tables of profile keys: those that each argument of a cluster or
// pool is made from, which the lab checks by changing every key, and those of a whole repository.
package argkeys

import "strings"

// Cluster returns the keys behind an argument of the cluster, given as a dotted path.
func Cluster(argument string) []string { return behind(clusterKeys, argument) }

// Pool returns the keys behind an argument of a pool. Those of the pool itself start with a dot.
func Pool(argument string) []string { return behind(poolKeys, argument) }

func behind(table, argument string) []string {
	return Lookup(table, func(first string) bool { return argument == first || strings.HasPrefix(argument, first+".") })
}

// Lookup returns the rest of the first line whose first word fits.
func Lookup(table string, fits func(first string) bool) []string {
	for line := range strings.Lines(table) {
		if first, rest, ok := strings.Cut(line, " "); ok && fits(first) {
			return strings.Fields(rest)
		}
	}
	return nil
}

const clusterKeys = `
name name
project project
location location
enable_autopilot mode
node_locations zones
deletion_protection deletion_protection
resource_labels labels
min_master_version upgrades.min_version
network network.name network.host_project
subnetwork network.subnet network.host_project
datapath_provider network.dataplane
network_policy network.dataplane
addons_config.network_policy_config network.dataplane
addons_config.http_load_balancing network.http_load_balancing
enable_intranode_visibility network.intranode_visibility
enable_l4_ilb_subsetting network.l4_subsetting
default_max_pods_per_node nodes.max_pods
dns_config network.cloud_dns
ip_allocation_policy.cluster_secondary_range_name network.pods_range
ip_allocation_policy.services_secondary_range_name network.services_range
ip_allocation_policy.cluster_ipv4_cidr_block network.pods_cidr
ip_allocation_policy.services_ipv4_cidr_block network.services_cidr
ip_allocation_policy.additional_pod_ranges_config network.more_pods_ranges
control_plane_endpoints_config control_plane.access
master_authorized_networks_config control_plane.authorized_networks
private_cluster_config.enable_private_nodes network.private_nodes
private_cluster_config.enable_private_endpoint control_plane.access
private_cluster_config.master_ipv4_cidr_block control_plane.cidr
private_cluster_config.private_endpoint_subnetwork control_plane.subnet control_plane.subnet_cidr
private_cluster_config.master_global_access_config control_plane.global_access
addons_config addons
gateway_api_config addons
cost_management_config addons
secret_manager_config addons
vertical_pod_autoscaling autoscaling.vertical_pods
cluster_autoscaling.autoscaling_profile autoscaling.profile
cluster_autoscaling.auto_provisioning_defaults.service_account nodes.service_account
cluster_autoscaling.auto_provisioning_defaults.boot_disk_kms_key encryption.boot_disk_key autoscaling.auto_provisioning
cluster_autoscaling autoscaling.auto_provisioning
node_pool_auto_config.network_tags nodes.tags
node_pool_auto_config autoscaling.auto_provisioning
node_pool_defaults nodes.image_streaming
logging_config logging.components
monitoring_config.managed_prometheus monitoring.managed_prometheus
monitoring_config monitoring.components
release_channel upgrades.channel
maintenance_policy.maintenance_exclusion upgrades.exclusions
maintenance_policy upgrades.window
notification_config upgrades.notifications
database_encryption encryption.secrets_key
binary_authorization security.binary_authorization
authenticator_groups_config security.rbac_group
security_posture_config.mode security.posture
security_posture_config.vulnerability_mode security.vulnerability_scanning
security_posture_config security.posture security.vulnerability_scanning
anonymous_authentication_config security.anonymous_access
rbac_binding_config security.insecure_rbac_bindings
fleet fleet
workload_identity_config project
`

const poolKeys = `
project project
location location
node_locations .zones zones
max_pods_per_node .max_pods
deletion_policy .deletion_policy
node_count .size
initial_node_count .size
autoscaling .size
upgrade_settings .upgrade
node_drain_config .respect_pdbs
timeouts .timeout_minutes
network_config.enable_private_nodes network.private_nodes
network_config.pod_range .pods_range
node_config.machine_type .machine
node_config.image_type .image
node_config.disk_size_gb .disk_gb
node_config.disk_type .disk_type
node_config.boot_disk_kms_key encryption.boot_disk_key
node_config.spot .spot
node_config.preemptible .preemptible
node_config.service_account .service_account
node_config.tags .tags
node_config.labels .labels
node_config.resource_labels .resource_labels
node_config.metadata .metadata
node_config.taint .taints
node_config.guest_accelerator .gpu
node_config.ephemeral_storage_local_ssd_config .local_ssds
node_config.reservation_affinity .reservation
node_config.gcfs_config .image_streaming
node_config.gvnic .gvnic
node_config.shielded_instance_config .secure_boot
`
