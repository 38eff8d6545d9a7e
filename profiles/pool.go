package profiles

import (
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/provider"
)

// CreateAccount is the service account value that asks for a new one with the least role that nodes need.
const CreateAccount = "create"

// Nodes holds the settings that apply to every kind of node.
type Nodes struct {
	// The nodes' identity: create, or the address of an existing account that holds roles/container.defaultNodeServiceAccount.
	ServiceAccount string `yaml:"service_account" default:"create" format:"account"`
	// Most Pods on a node; GKE's default is 110. Changing it replaces the cluster.
	MaxPods *int `yaml:"max_pods" min:"8" max:"512" only:"standard"`
}

// Pool is one node pool, with what it inherits from nodes filled in.
type Pool struct {
	// Machine type.
	Machine string `yaml:"machine" default:"e2-standard-4" format:"resource"`
	// Nodes in the whole pool, never per zone: a range to autoscale in, or a fixed number that divides by the zones.
	Size Size `yaml:"size"`
	// Size of the boot disk in GB. By default GKE chooses.
	DiskGB *int `yaml:"disk_gb" min:"10" max:"65536"`
	// Type of the boot disk, such as pd-balanced. By default GKE chooses one that suits the machine.
	DiskType string `yaml:"disk_type" format:"disk"`
	// Node image.
	Image string `yaml:"image" default:"cos_containerd" enum:"cos_containerd,ubuntu_containerd,windows_ltsc_containerd"`
	// Uses Spot VMs, which are cheap and can be taken away at any time.
	Spot bool `yaml:"spot"`
	// Zones of this pool. By default the cluster's.
	Zones []string `yaml:"zones" format:"zone"`
	// Kubernetes labels of the nodes.
	Labels map[string]string `yaml:"labels" keys:"kube-key" format:"kube-value"`
	// Kubernetes taints, each key=value:Effect or key:Effect.
	Taints []Taint `yaml:"taints" format:"taint"`
	// GPUs on each node.
	GPU *GPU `yaml:"gpu"`
	// This pool's identity, if it differs from nodes.service_account.
	ServiceAccount string `yaml:"service_account" default:"create" format:"account"`
	// Most Pods on a node of this pool, if it differs from nodes.max_pods.
	MaxPods *int `yaml:"max_pods" min:"8" max:"512"`
	// Any argument of google_container_node_pool, merged by path over what gkeform writes.
	Extra Arguments `yaml:"extra"`
}

// Size is the number of nodes in a pool, over all its zones.
type Size struct {
	// Fixed is set for a pool that does not autoscale; Min and Max are then unused.
	Fixed *int `yaml:"-" shorthand:"true" min:"0" max:"15000"`
	// Fewest nodes.
	Min int `yaml:"min" default:"1" min:"0" max:"15000"`
	// Most nodes.
	Max int `yaml:"max" default:"3" min:"1" max:"15000"`
}

// Largest returns the most nodes that the pool can have.
func (s Size) Largest() int {
	if s.Fixed != nil {
		return *s.Fixed
	}
	return s.Max
}

// PerZone returns how many nodes the pool starts with in each of its zones.
func (s Size) PerZone(zones int) int {
	if s.Fixed != nil {
		return *s.Fixed / zones
	}
	return (s.Min + zones - 1) / zones
}

// GPU describes the accelerators of each node.
type GPU struct {
	// Accelerator type, such as nvidia-l4.
	Type string `yaml:"type" required:"nvidia-l4" format:"resource" shorthand:"true"`
	// GPUs on each node. By default those built into the machine type, or else 1.
	Count int `yaml:"count" max:"16"`
	// Driver that GKE installs.
	Driver string `yaml:"driver" default:"default" enum:"default,latest,none"`
}

// Taint is a Kubernetes taint as kubectl writes it: key=value:Effect.
type Taint string

// Parts splits a taint. The effect is spelt as the provider wants it, or is "" if it is not one.
func (t Taint) Parts() (key, value, effect string) {
	pair, written, _ := strings.Cut(string(t), ":")
	key, value, _ = strings.Cut(pair, "=")
	for _, known := range []string{"NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE"} {
		if sameWord(written, known) {
			effect = known
		}
	}
	return key, value, effect
}

// Windows reports whether the pool runs Windows.
func (p Pool) Windows() bool { return strings.HasPrefix(p.Image, "windows") }

// Ordinary reports whether the pool is a Linux pool with no GPU.
func (p Pool) Ordinary() bool {
	_, builtIn := provider.BuiltInGPU(p.Machine)
	return p.GPU == nil && !builtIn && !p.Windows()
}

// Region returns the region that the cluster is in.
func (p *Profile) Region() string { return provider.Region(p.Location) }

// ZonesOf returns a pool's zones and their number. Where GKE chooses them, only the number is known.
func (p *Profile) ZonesOf(pool Pool) ([]string, int) {
	zones := slices.Clone(pool.Zones)
	if len(zones) == 0 {
		if zones = slices.Clone(p.Zones); provider.IsZone(p.Location) {
			zones = append(zones, p.Location)
		}
	}
	if len(zones) == 0 {
		return nil, provider.ZonesInRegion
	}
	slices.Sort(zones)
	zones = slices.Compact(zones)
	return zones, len(zones)
}
