package change

import (
	"maps"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/provider"
)

// Notice says that an argument is no longer written, yet the live resource keeps its value.
type Notice struct {
	Address string // of the resource
	Path    string // of the outermost argument that is gone
	Advice  string // how to change the live resource
}

// Dropped lists, by address and path, the arguments that the new files leave out to
// no effect. Each map holds files of one root module by name; files that are the same
// on both sides may be left out. A file that does not parse gives no notice.
func Dropped(oldFiles, newFiles map[string][]byte) []Notice {
	before, after := read(oldFiles), read(newFiles)
	var pairs []pair
	clusterReplaced := false
	for _, address := range slices.Sorted(maps.Keys(before)) {
		if after[address] != nil {
			p := pair{address, before[address], after[address]}
			pairs = append(pairs, p)
			clusterReplaced = clusterReplaced || p.is(provider.Cluster) && p.replaced()
		}
	}
	var notices []Notice
	for _, p := range pairs {
		if p.replaced() || clusterReplaced && p.is(provider.NodePool) {
			continue // it is made anew, from the new arguments alone
		}
		for _, path := range slices.Sorted(maps.Keys(p.old)) {
			if p.outermostDropped(path) && p.keeps(path) && !p.old.ignores(path) && !p.new.ignores(path) && !p.moot(path) {
				notices = append(notices, Notice{Address: p.address, Path: path, Advice: p.advice(path)})
			}
		}
	}
	return notices
}

// pair is a resource that both sides have.
type pair struct {
	address  string
	old, new resource
}

func (p pair) is(resourceType string) bool { return typeOf(p.address) == resourceType }

func (p pair) keeps(path string) bool {
	return provider.KeepsValue(typeOf(p.address) + "." + unindexed(path))
}

// outermostDropped is false for one item of a repeated block, since the others are still sent as the whole list.
func (p pair) outermostDropped(path string) bool {
	dot := strings.LastIndexByte(path, '.')
	return !p.new.has(path) && !isIndex(path[dot+1:]) && (dot < 0 || p.new.has(path[:dot]))
}

// moot reports whether the value that is kept no longer matters.
func (p pair) moot(path string) bool {
	noIPEndpoint := p.new["control_plane_endpoints_config.ip_endpoints_config.enabled"] == "false"
	switch path {
	case "deletion_policy": // never sent; it falls back to the provider's
		return true
	case "initial_node_count": // used only at creation
		return true
	case "node_count":
		return p.new.has("autoscaling")
	case "master_authorized_networks_config":
		return noIPEndpoint
	case globalAccess:
		return noIPEndpoint || p.old[globalAccess+".enabled"] == "false"
	case accelerator:
		return p.old[accelerator+".0.count"] == "0"
	case "node_config.disk_size_gb":
		return p.new.has("node_config.boot_disk.size_gb")
	case "node_config.disk_type":
		return p.new.has("node_config.boot_disk.disk_type")
	case "logging_service", "monitoring_service":
		return p.new.has(strings.TrimSuffix(path, "service") + "config")
	}
	return false
}

// replaced reports whether a profile key changed in a way that replaces the
// resource. It does not know the arguments that only extra can set.
func (p pair) replaced() bool {
	paths := []string{"name", "project", "location", "region", "network"}
	switch typeOf(p.address) {
	case provider.Cluster:
		paths = append(paths, "enable_autopilot", "subnetwork", "datapath_provider", "default_max_pods_per_node",
			podsRange, servicesRange, podsCIDR, servicesCIDR, controlPlaneCIDR, "private_cluster_config.private_endpoint_subnetwork")
	case provider.NodePool:
		paths = append(paths, "max_pods_per_node", "node_config.spot", "node_config.service_account",
			"node_config.ephemeral_storage_local_ssd_config.local_ssd_count", accelerator+".0.type", accelerator+".0.count")
	}
	return slices.ContainsFunc(paths, func(path string) bool {
		if !p.new.has(path) && (p.keeps(path) || within(path, accelerator)) {
			return false
		}
		return unlessZero(p.old[path]) != unlessZero(p.new[path])
	})
}

// unlessZero equates an empty or false argument with an absent one.
func unlessZero(text string) string {
	if text == `""` || text == "false" {
		return ""
	}
	return text
}
