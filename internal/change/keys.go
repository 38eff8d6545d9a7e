package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/provider"
	"github.com/gkeform/gkeform/profiles"
)

// The old profile is gone once it has been edited, so the keys behind an argument
// come from these tables. Each line is an argument, or the start of a resource's
// address, and the keys that it is made from; the first line that fits wins. The
// lab changes every key in turn, and fails unless that key is named.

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

// In poolKeys, a leading dot stands for the pool's own key.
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

// otherKeys is tried on ADDRESS.ARGUMENT, then on the argument alone, then on the start of the address.
const otherKeys = `
terraform.backend terraform.state
terraform.required_providers terraform.provider
google_compute_subnetwork.nodes.ip_cidr_range network.nodes_cidr
google_compute_subnetwork.nodes.secondary_ip_range network.pods_cidr network.services_cidr network.more_pods_ranges
google_compute_subnetwork.endpoint.ip_cidr_range control_plane.subnet_cidr
google_pubsub_topic.notifications.name upgrades.notifications
log_config network.flow_logs
name name
account_id name
display_name name
region location
`

const addressKeys = `
google_container_cluster. name
google_compute_subnetwork.endpoint control_plane.subnet_cidr
google_compute_router network.private_nodes network.name
google_compute_subnetwork_iam_member.endpoint control_plane.subnet
google_compute_subnetwork_iam_member. network.grants network.host_project network.subnet
google_compute_ network.name
google_project_iam_member.host_firewall network.firewall_rights
google_project_iam_member.host_ network.grants network.host_project
google_project_iam_member.nodes nodes.service_account project
google_project_iam_member.pull_ nodes.registries
google_project_iam_member.stream_ nodes.image_streaming
google_project_iam_member.fleet_ fleet
google_project_iam_member.workload_ workload_identity
google_project_service.host_ network.host_project
google_service_account_iam_member.workload_ workload_identity
google_artifact_registry_ nodes.registries
google_kms_crypto_key_iam_member.secrets encryption.secrets_key
google_kms_crypto_key_iam_member.boot_disks encryption.boot_disk_key
google_service_account.nodes nodes.service_account
google_pubsub_topic. upgrades.notifications
`

func lookup(table string, fits func(first string) bool) []string {
	for line := range strings.Lines(table) {
		if first, rest, ok := strings.Cut(line, " "); ok && fits(first) {
			return strings.Fields(rest)
		}
	}
	return nil
}

// Attribute fills in the profile keys behind each change. The profile is the new one.
func Attribute(changes []Change, top *profiles.Profile) {
	for i := range changes {
		c := &changes[i]
		for j := range c.Details {
			c.Details[j].Keys = append([]string{}, keysBehind(changes, c, c.Details[j], top)...)
			if c.Details[j].Verdict == c.Verdict {
				c.Keys = append(c.Keys, c.Details[j].Keys...)
			}
		}
		if len(c.Details) == 0 {
			c.Keys = keysBehind(changes, c, Detail{}, top)
		}
		slices.Sort(c.Keys)
		c.Keys, c.Attributes, c.Details = append([]string{}, slices.Compact(c.Keys)...), append([]string{}, c.Attributes...), append([]Detail{}, c.Details...)
	}
}

func keysBehind(changes []Change, c *Change, d Detail, top *profiles.Profile) []string {
	env, inEnvs := strings.CutPrefix(c.Root, "envs/")
	p := cmp.Or(top.Environments[env], top)
	switch {
	case c.Root == "bootstrap":
		return []string{"ci"}
	case c.Root == "host":
		return []string{"network.grants"}
	case inEnvs && p == top, c.Root == "." && len(top.Environments) > 0:
		return []string{"environments"}
	case isData(d.follows):
		return []string{"project"}
	}
	if at := slices.IndexFunc(changes, func(o Change) bool { return o.Root == c.Root && o.Address == d.follows }); at >= 0 {
		var keys []string
		for _, cause := range changes[at].Details {
			if cause.Verdict == Replace {
				keys = append(keys, keysBehind(changes, &changes[at], cause, top)...)
			}
		}
		slices.Sort(keys)
		return slices.Compact(keys)
	}
	return ownKeys(p, c.Address, d.Attribute)
}

func ownKeys(p *profiles.Profile, address, attribute string) []string {
	holds := func(first string) bool { return within(attribute, first) }
	pool, isPool := strings.CutPrefix(address, provider.NodePool+".")
	owner, table := "", clusterKeys
	switch {
	case isPool && attribute == "":
		return []string{"pools." + pool}
	case isPool:
		owner, table = "pools."+pool+".", poolKeys
	case attribute == "project" && !strings.Contains(address, ".host_") && !strings.Contains(address, "_iam_member."):
		return []string{"project"}
	case typeOf(address) != provider.Cluster || attribute == "":
		keys := lookup(otherKeys, func(first string) bool { return within(address+"."+attribute, first) || holds(first) })
		if keys == nil {
			keys = lookup(addressKeys, func(first string) bool { return strings.HasPrefix(address, first) })
		}
		return written(p, keys)
	}
	keys := lookup(table, holds)
	if extra := owner + "extra." + attribute; p.Given(extra) || keys == nil {
		return []string{extra}
	}
	for i, key := range keys {
		if own, ok := strings.CutPrefix(key, "."); ok {
			keys[i] = owner + own
			if inherited := "nodes." + own; p.Given(inherited) && place(p, inherited) == place(p, keys[i]) {
				keys[i] = inherited
			}
		}
	}
	return written(p, keys)
}

func place(p *profiles.Profile, key string) profiles.Problem { return p.ProblemAt(key, "", "", "") }

// written narrows candidates to those that the profile sets. With none set, one was removed, and any may be it.
func written(p *profiles.Profile, keys []string) []string {
	if given := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !p.Given(key) }); len(given) > 0 {
		return given
	}
	return keys
}
