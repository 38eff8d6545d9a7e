package change

import "github.com/gkeform/gkeform/internal/provider"

// Paths that a profile key can drop.
const (
	globalAccess     = "private_cluster_config.master_global_access_config"
	controlPlaneCIDR = "private_cluster_config.master_ipv4_cidr_block"
	podsRange        = "ip_allocation_policy.cluster_secondary_range_name"
	servicesRange    = "ip_allocation_policy.services_secondary_range_name"
	podsCIDR         = "ip_allocation_policy.cluster_ipv4_cidr_block"
	servicesCIDR     = "ip_allocation_policy.services_ipv4_cidr_block"
	accelerator      = "node_config.guest_accelerator"
)

// advice says how to change the value that a dropped argument keeps.
func (p pair) advice(path string) string {
	const newPool = "add a pool under a new name, drain this one, then remove it"
	fixedAtCreation := func(key string) string {
		return "only a new cluster can change this; put " + key + " back so that the profile describes the live one"
	}
	switch path {
	case globalAccess:
		return "to turn global access off, set `extra: {private_cluster_config: {master_global_access_config: {enabled: false}}}` for one apply, " +
			"or run `gcloud container clusters update NAME --location LOCATION --no-enable-master-global-access`"
	case "node_locations":
		if p.is(provider.NodePool) {
			return "list the zones that you want under the pool's `zones`"
		}
		return "list the zones that you want under `zones`; to leave a zonal cluster with only its own, " +
			"run `gcloud container clusters update NAME --location ZONE --node-locations ZONE`"
	case "node_config.disk_size_gb":
		return "set `disk_gb` to the size that you want; GKE's default is 100"
	case "node_config.disk_type":
		return "set `disk_type` to the type that you want"
	case "default_max_pods_per_node":
		return fixedAtCreation("`nodes.max_pods`") + ", and give new pools their own `max_pods`"
	case "max_pods_per_node":
		return "only a new pool can change `max_pods`: " + newPool
	case accelerator:
		return "the pool keeps its GPUs, and their cost; to be rid of them, " + newPool
	case controlPlaneCIDR:
		return fixedAtCreation("`control_plane.cidr`")
	case podsRange:
		return fixedAtCreation("`network.pods_range`")
	case servicesRange:
		return fixedAtCreation("`network.services_range`")
	case podsCIDR:
		return fixedAtCreation("`network.pods_cidr`")
	case servicesCIDR:
		return fixedAtCreation("`network.services_cidr`")
	}
	switch {
	case p.is(provider.Cluster):
		return "set it under `extra` to the value that you want, and check the plan for a replacement"
	case p.is(provider.NodePool):
		return "set it under the pool's `extra` to the value that you want, and check the plan for a replacement"
	}
	return "change it with gcloud or in the console"
}
