package codegen

import (
	"github.com/gkeform/gkeform/internal/terraform/tf"
	"github.com/gkeform/gkeform/profiles"
)

// access writes how the control plane is reached. The endpoint blocks are there
// in every mode, since a removed one would keep its last value.
func (r *root) access() tf.Item {
	dns := r.ControlPlane.Access == profiles.AccessDNS
	return tf.Group(
		tf.Block("control_plane_endpoints_config",
			tf.Block("dns_endpoint_config", tf.Attr("allow_external_traffic", r.ControlPlane.HasDNS())),
			tf.Block("ip_endpoints_config", tf.Attr("enabled", !dns)),
		),
		r.privateCluster(),
		tf.If(!dns || len(r.ControlPlane.AuthorizedNetworks) > 0, r.authorizedNetworks()),
	)
}

// privateCluster writes each flag as true or not at all: false beside a subnet
// that is unknown at plan time fails the apply (private-endpoint-false-with-subnetwork).
func (r *root) privateCluster() tf.Item {
	c := r.ControlPlane
	privateEndpoint := tf.Flag("enable_private_endpoint", c.Access != profiles.AccessPublic)
	if c.Access == profiles.AccessDNS {
		privateEndpoint = privateEndpoint.Avoids("dns-only-private-endpoint-diff", "With no IP endpoint, this always reads back as true")
	}
	var subnet tf.Value
	switch {
	case c.SubnetCIDR != "":
		subnet = endpointSubnetRef.Get("id")
	case c.Subnet != "":
		subnet = r.existingSubnet(c.Subnet)
	}
	block := tf.Block("private_cluster_config",
		tf.Flag("enable_private_nodes", r.Network.PrivateNodes),
		tf.Text("master_ipv4_cidr_block", c.CIDR),
		tf.Expr("private_endpoint_subnetwork", subnet),
		privateEndpoint,
		tf.Block("master_global_access_config", tf.Flag("enabled", c.GlobalAccess)),
	)
	if block == nil {
		return tf.Block("private_cluster_config", tf.Attr("private_endpoint_subnetwork", "").
			Note("The block cannot be empty, and without it a cluster that was private would stay so"))
	}
	if subnet != nil && privateEndpoint == nil {
		return block.Avoids("private-endpoint-false-with-subnetwork", "A flag that is off is left out here, never written as false")
	}
	return block
}

func (r *root) authorizedNetworks() tf.Item {
	// GKE derives both flags from private nodes at creation only, so both are written.
	items := []tf.Item{tf.Attr("gcp_public_cidrs_access_enabled", false), tf.Attr("private_endpoint_enforcement_enabled", true)}
	for _, network := range r.ControlPlane.AuthorizedNetworks {
		items = append(items, tf.Block("cidr_blocks", tf.Attr("cidr_block", network.Range), tf.Text("display_name", network.Name)))
	}
	return tf.Block("master_authorized_networks_config", items...)
}
