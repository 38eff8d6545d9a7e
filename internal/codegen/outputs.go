package codegen

import (
	"fmt"
	"strings"

	"github.com/gkeform/gkeform/internal/keys"
	"github.com/gkeform/gkeform/internal/terraform/tf"
	"github.com/gkeform/gkeform/profiles"
)

func (r *root) outputs() tf.Item {
	return tf.Group(r.clusterOutputs(), tf.If(r.Adopted == nil || r.Chosen("nodes.service_account"), output("node_service_account",
		"Identity of the nodes; grant it read access to your image registries", accountEmail(r.Nodes.ServiceAccount))), r.wiringOutputs(),
		tf.If(r.Adopted != nil && r.isModule(), r.resourceOutputs()))
}

func (r *root) clusterOutputs() tf.Item {
	return tf.Group(
		output("connect", "Run this to point kubectl at the cluster", tf.String(r.connectCommand())),
		output("cluster_name", "Name of the cluster", clusterRef.Get("name")),
		output("location", "Region or zone of the cluster", clusterRef.Get("location")),
		output("region", "Region of the cluster", tf.String(r.region)),
		// As cluster_zones in main.tf of terraform-google-modules/terraform-google-kubernetes-engine.
		output("zones", "Zones of the nodes, sorted; for a zonal cluster, only those besides its own", firstValid("sort("+onCluster("node_locations")+")", "[]")),
		output("master_version", "Current version of the control plane", clusterRef.Get("master_version")),
		output("endpoint", "Address of the Kubernetes API; to connect, use host", r.endpoint()),
	)
}

// hostAttribute returns the attribute of the cluster that has the address for its kind of access.
func (r *root) hostAttribute() string {
	switch {
	case r.ControlPlane.HasDNS():
		return "control_plane_endpoints_config[0].dns_endpoint_config[0].endpoint"
	case r.ControlPlane.Access == profiles.AccessPrivate:
		return "private_cluster_config[0].private_endpoint"
	}
	return "private_cluster_config[0].public_endpoint"
}

// endpoint avoids the attribute of that name, which changes only in the plan after a change of access.
// The caller of an imported cluster read that attribute before the move, so it keeps it.
func (r *root) endpoint() tf.Value {
	if r.Adopted != nil && r.isModule() {
		return clusterRef.Get("endpoint")
	}
	return firstValid(onCluster(r.hostAttribute()), onCluster("endpoint"))
}

// ReducedAttributes are the attributes of the cluster that the output cluster does not have in full.
var ReducedAttributes = []string{"binary_authorization", "enterprise_config"}

// resourceOutputs let the root module read any attribute that it read before the cluster moved into the module.
// They are not marked sensitive: a child module need not do that, and the sensitive attributes keep their own marks.
func (r *root) resourceOutputs() tf.Item {
	pools := tf.Map{}
	for name := range r.Pools {
		pools[name] = poolRef(name)
	}
	// Terraform 1.15 warns of each deprecated attribute in an output. schema.txt in internal/terraform/provider marks these two.
	current := tf.Map{
		keys.All:               tf.String(tf.Embed(string(clusterRef))),
		"enterprise_config":    tf.Ref("null"),
		"binary_authorization": tf.String(tf.Embed("[for b in " + onCluster("binary_authorization") + " : { evaluation_mode = b.evaluation_mode }]")),
	}
	return tf.Group(
		output("cluster", "The whole google_container_cluster resource, less its deprecated attributes", current),
		output("node_pools", "The whole google_container_node_pool resources, by their keys in the profile", pools),
	)
}

func onCluster(attribute string) string { return string(clusterRef.Get(attribute)) }

// firstValid is the first of the expressions that has no error. A computed block can be empty in a plan, and an index into it then fails.
func firstValid(expressions ...string) tf.Value {
	return tf.String(tf.Embed("try(" + strings.Join(expressions, ", ") + ")"))
}

// wiringOutputs are for other stacks, and for the kubernetes and helm providers.
func (r *root) wiringOutputs() tf.Item {
	url := func(attribute string) string { return `"https://${` + onCluster(attribute) + `}"` }
	// The attribute endpoint is only a fallback: the provider plans no change to it when the access changes, so it would be stale.
	host := firstValid(url(r.hostAttribute()), url("endpoint"), "null")
	certificate := firstValid("base64decode("+onCluster("master_auth[0].cluster_ca_certificate")+")", "null")
	if r.ControlPlane.HasDNS() {
		host, certificate = firstValid(url(r.hostAttribute()), "null"), tf.Ref("null")
	}
	pools := tf.Map{}
	for name := range r.Pools {
		pools[name] = poolRef(name).Get("name")
	}
	return tf.Group(
		output("cluster_id", "Id of the cluster", clusterRef.Get("id")),
		output("host", "URL of the Kubernetes API", host),
		output("ca_certificate", "The API's CA certificate as PEM, or null where its certificate is a public one", certificate),
		output("workload_pool", "Identity pool of the cluster's workloads", r.workloadPoolOutput()),
		output("network", "Id of the VPC network", r.networkID()),
		output("subnet", "Id of the nodes' subnet", r.subnetID()),
		output("pools", "Names of the node pools, by their names in the profile", pools),
		tf.If(r.Network.NAT.StaticIPs > 0, output("nat_ips", "Addresses that outgoing traffic comes from", r.natAddresses("address"))),
	)
}

func (r *root) workloadPoolOutput() tf.Value {
	if r.Adopted != nil || !r.Security.HasWorkloadIdentity() { // it may have none
		return tf.String(tf.Embed("one(" + string(clusterRef) + ".workload_identity_config[*].workload_pool)"))
	}
	return tf.String(r.workloadPool())
}

func output(name, description string, value tf.Value) tf.Item {
	return tf.Labelled("output", []string{name}, tf.Attr("description", description), tf.Expr("value", value))
}

// connectCommand needs no quoting: names, locations and project ids hold no shell syntax.
func (r *root) connectCommand() string {
	flag := ""
	if r.ControlPlane.HasDNS() {
		flag = " --dns-endpoint"
	} else if r.ControlPlane.Access == profiles.AccessPrivate {
		flag = " --internal-ip"
	}
	return fmt.Sprintf("gcloud container clusters get-credentials %s --location %s --project %s%s", r.Name, r.location, r.Project, flag)
}
