package golden

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// arguments flattens fresh output to "TYPE.NAME.PATH" and the expression's text.
// A block's own path holds "{}". Nothing here reads a golden .tf file, so updating
// the goldens cannot erase what the reports demand.
func arguments(t *testing.T, name string) map[string]string {
	t.Helper()
	out := map[string]string{}
	var walk func(source, path string, body *hclsyntax.Body)
	walk = func(source, path string, body *hclsyntax.Body) {
		for _, a := range body.Attributes {
			out[path+a.Name] = strings.Join(strings.Fields(string(a.Expr.Range().SliceBytes([]byte(source)))), " ")
		}
		for _, b := range body.Blocks {
			step := b.Type
			if b.Type == "resource" {
				step = strings.Join(b.Labels, ".")
			}
			out[path+step] = "{}"
			walk(source, path+step+".", b.Body)
		}
	}
	for path, source := range generate(t, name) {
		if strings.HasSuffix(path, ".tf") {
			file, diags := hclsyntax.ParseConfig([]byte(source), path, hcl.InitialPos)
			if diags.HasErrors() {
				t.Fatal(diags)
			}
			walk(source, "", file.Body.(*hclsyntax.Body))
		}
	}
	return out
}

func TestReports(t *testing.T) {
	const (
		cluster = "google_container_cluster.this."
		absent  = ""
		port    = "insecure_kubelet_readonly_port_enabled"
	)
	for name, want := range map[string]map[string]string{
		"report-1-autopilot-own-account": {
			cluster + "cluster_autoscaling.auto_provisioning_defaults.service_account": `"gke-nodes@example-service.iam.gserviceaccount.com"`,
			cluster + "cluster_autoscaling.auto_provisioning_defaults.oauth_scopes":    `["https://www.googleapis.com/auth/cloud-platform"]`,
			cluster + "node_config": absent,
			cluster + "private_cluster_config.master_global_access_config.enabled": "true",
		},
		"report-2-vpc-native": {
			cluster + "networking_mode":                               `"VPC_NATIVE"`,
			cluster + "default_max_pods_per_node":                     "110",
			cluster + "ip_allocation_policy":                          "{}",
			cluster + "ip_allocation_policy.cluster_ipv4_cidr_block":  absent,
			cluster + "ip_allocation_policy.services_ipv4_cidr_block": absent,
			"terraform.required_providers.google":                     `{ source = "hashicorp/google" version = ">= 7.33.0, < 8.0.0" }`,
		},
		"report-3-endpoint-subnet": {
			cluster + "private_cluster_config.private_endpoint_subnetwork": "google_compute_subnetwork.endpoint.id",
			cluster + "private_cluster_config.enable_private_endpoint":     absent,
			cluster + "private_cluster_config.master_ipv4_cidr_block":      absent,
		},
		"report-4-kubelet-port": {
			cluster + "node_pool_defaults.node_config_defaults." + port:             `"FALSE"`,
			"google_container_node_pool.general.node_config.kubelet_config." + port: `"FALSE"`,
			"google_container_node_pool.batch.node_config.kubelet_config." + port:   `"FALSE"`,
			cluster + "node_config.kubelet_config":                                  absent,
			cluster + "lifecycle.ignore_changes":                                    "[node_config, initial_node_count]",
		},
		"report-5-no-global-access": {
			cluster + "private_cluster_config.enable_private_endpoint":     "true",
			cluster + "private_cluster_config.master_global_access_config": absent,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := arguments(t, name)
			for path, value := range want {
				if got[path] != value {
					t.Errorf("%s is %q, want %q", path, got[path], value)
				}
			}
		})
	}
}

func TestSpecialPoolsWaitForAnOrdinaryOne(t *testing.T) {
	got := arguments(t, "special-pools")
	for _, pool := range []string{"gpu", "windows", "system", "scratch"} {
		waits := got["google_container_node_pool."+pool+".depends_on"] != ""
		if want := slices.Contains([]string{"gpu", "windows"}, pool); waits != want {
			t.Errorf("%s waits: %v, want %v", pool, waits, want)
		}
	}
}
