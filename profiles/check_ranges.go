package profiles

import (
	"cmp"
	"fmt"
	"net/netip"

	"github.com/gkeform/gkeform/internal/diag"
	"github.com/gkeform/gkeform/internal/provider"
)

// span is a range that the profile gives or defaults, and the key that holds it.
type span struct {
	path   string
	prefix netip.Prefix
}

// spans returns the well-formed ranges that the cluster takes from its VPC.
func (p *Profile) spans() []span {
	var spans []span
	for _, s := range []setting{
		{"network.nodes_cidr", p.Network.NodesCIDR}, {"network.pods_cidr", p.Network.PodsCIDR}, {"network.services_cidr", p.Network.ServicesCIDR},
		{"control_plane.cidr", p.ControlPlane.CIDR}, {"control_plane.subnet_cidr", p.ControlPlane.SubnetCIDR},
	} {
		if prefix, err := netip.ParsePrefix(s.value); err == nil && rangeFault(s.value, true).what == "" {
			spans = append(spans, span{s.path, prefix})
		}
	}
	return spans
}

func (r *report) checkRanges() {
	spans := r.profile.spans()
	for i, a := range spans {
		for _, b := range spans[:i] {
			if a.prefix.Overlaps(b.prefix) {
				r.overlap(a, b)
			}
		}
	}
	for _, s := range spans {
		r.checkRangeSize(s)
	}
}

func (r *report) overlap(a, b span) {
	if !r.profile.Given(a.path) {
		a, b = b, a
	}
	other := b.path
	if !r.profile.Given(b.path) {
		other = "the default " + b.path
	}
	r.pitfall("cidr-overlap", a.path, fmt.Sprintf("%s overlaps %s, %s", a.prefix, other, b.prefix), "change one of the two, so that each range has its own space")
}

func (r *report) checkRangeSize(s span) {
	p := r.profile
	atLeast := func(bits int, why string) {
		if s.prefix.Bits() > bits {
			r.fail(s.path, fmt.Sprintf("%s is too small: %s", s.prefix, why), fmt.Sprintf("use a /%d or a larger range", bits))
		}
	}
	if s.prefix.Bits() < 9 {
		r.fail(s.path, fmt.Sprintf("%s is larger than GKE allows", s.prefix), "use a /9 or a smaller range")
	}
	nodes, podAddresses, counted := r.largest()
	switch s.path {
	case "control_plane.cidr":
		if s.prefix.Bits() != 28 {
			r.fail(s.path, fmt.Sprintf("the control plane's range must be a /28, and this is a /%d", s.prefix.Bits()), fmt.Sprintf("write %s/28", s.prefix.Addr()))
		}
	case "control_plane.subnet_cidr":
		atLeast(29, "a subnet needs 8 addresses")
	case "network.services_cidr":
		if p.Network.Created() {
			atLeast(28, "Services need 16 addresses")
		} else {
			atLeast(27, "GKE creates no smaller range for Services")
		}
	case "network.nodes_cidr":
		reserved := int64(4)
		if c := p.ControlPlane; c.CIDR+c.Subnet+c.SubnetCIDR == "" {
			reserved++ // the endpoint's address
		}
		atLeast(29, "a subnet needs 8 addresses")
		if counted {
			atLeast(provider.PrefixFor(nodes+reserved), fmt.Sprintf("it holds %s, and the cluster can have %d",
				diag.Count(int(provider.Addresses(s.prefix)-reserved), "node"), nodes))
		}
	case "network.pods_cidr":
		const rule = "pod-range-too-small"
		if !p.Network.Created() && s.prefix.Bits() > provider.SmallestCreatedPodRange {
			r.pitfall(rule, s.path, fmt.Sprintf("%s is too small: GKE creates no Pod range below /%d", s.prefix, provider.SmallestCreatedPodRange),
				fmt.Sprintf("use a /%d or a larger range", min(provider.SmallestCreatedPodRange, provider.PrefixFor(podAddresses))))
		}
		if counted && provider.Addresses(s.prefix) < podAddresses {
			fix := fmt.Sprintf("set network.pods_cidr to a /%d or a larger range, which leaves room to upgrade", provider.PrefixFor(podAddresses+1))
			if p.Mode == Standard {
				fix += "; or lower nodes.max_pods or the pools' sizes"
			}
			r.pitfall(rule, s.path, fmt.Sprintf("the Pod range %s has %d addresses, and the cluster's %s take %d",
				s.prefix, provider.Addresses(s.prefix), diag.Count(int(nodes), "node"), podAddresses), fix)
		}
	}
}

// largest returns the most nodes and Pod addresses that the cluster can take: its
// pools at their largest, or the node in each zone that every cluster starts with.
func (r *report) largest() (nodes, podAddresses int64, ok bool) {
	p := r.profile
	if !r.sound("mode", "location", "zones", "nodes.max_pods") {
		return 0, 0, false
	}
	usual := provider.DefaultMaxPods
	if p.Mode == Autopilot {
		usual = provider.AutopilotMaxPods
	}
	clusterPods := cmp.Or(p.Nodes.MaxPods, &usual)
	for name, pool := range p.Pools {
		if r.sound("pools."+name+".size", "pools."+name+".max_pods") {
			nodes += int64(pool.Size.Largest())
			podAddresses += int64(pool.Size.Largest()) * provider.PodBlock(*cmp.Or(pool.MaxPods, clusterPods))
		}
	}
	_, zones := p.ZonesOf(Pool{})
	return max(nodes, int64(zones)), max(podAddresses, int64(zones)*provider.PodBlock(*clusterPods)), true
}
