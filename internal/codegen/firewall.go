package codegen

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gkeform/gkeform/internal/terraform/tf"
	"github.com/gkeform/gkeform/profiles"
)

// mostTargetAccounts is the limit of target_service_accounts in the provider's schema of a firewall rule.
const mostTargetAccounts = 10

func (r *root) forWebhooks() requirements {
	if len(r.Network.WebhookPorts) == 0 {
		return requirements{}
	}
	return requirements{addition: true, apis: []api{computeAPI}, roles: []need{{
		on: onProject(r.networkProject()), apply: "roles/compute.securityAdmin", plan: "roles/compute.viewer", purpose: "open the webhooks' ports",
	}}}
}

// webhookFirewall admits the range that the control plane sits in, as terraform-google-kubernetes-engine does (firewall.tf).
// It picks the nodes by their accounts, which needs no change to them and covers those that GKE makes.
func (r *root) webhookFirewall() tf.Item {
	if len(r.Network.WebhookPorts) == 0 {
		return nil
	}
	var ports, accounts tf.List
	for _, port := range slices.Compact(slices.Sorted(slices.Values(r.Network.WebhookPorts))) {
		ports = append(ports, tf.String(strconv.Itoa(port)))
	}
	if all := r.nodeAccounts(); len(all) <= mostTargetAccounts && !slices.Contains(all, profiles.DefaultAccount) {
		for _, account := range all {
			accounts = append(accounts, accountEmail(account))
		}
	}
	lookup, source := r.controlPlaneRange()
	return tf.Group(lookup, tf.Resource(firewallRef,
		tf.Attr("name", r.Name+"-webhooks"),
		tf.Attr("project", r.networkProject()),
		tf.Expr("network", r.networkID()),
		tf.Expr("source_ranges", tf.List{source}),
		tf.Some("target_service_accounts", accounts),
		tf.Block("allow", tf.Attr("protocol", "tcp"), tf.Expr("ports", ports)),
		tf.If(!r.Network.Created(), dependsOn(computeAPI.ref())),
	).Avoids("private-nodes-webhook-firewall", "GKE's own rule has only the ports 443 and 10250"))
}

// controlPlaneRange returns the range of the control plane's addresses, and the data source that reads it if the profile does not say.
func (r *root) controlPlaneRange() (tf.Item, tf.Value) {
	c := r.ControlPlane
	if cidr := cmp.Or(c.CIDR, c.SubnetCIDR); cidr != "" {
		return nil, tf.String(cidr)
	}
	if r.Network.Created() {
		return nil, tf.String(r.Network.NodesCIDR)
	}
	return tf.Resource(controlPlaneSubnetRef,
		tf.Attr("name", shortName(cmp.Or(c.Subnet, r.Network.Subnet))),
		tf.Attr("project", r.networkProject()),
		tf.Attr("region", r.region),
		dependsOn(computeAPI.ref()),
	), controlPlaneSubnetRef.Get("ip_cidr_range")
}
