package lab

import (
	"fmt"
	"strings"
	"testing"
)

const smallDescription = `
name: shop
location: europe-west1-b
locations: [europe-west1-b]
status: RUNNING
selfLink: https://container.googleapis.com/v1/projects/example-dev/zones/europe-west1-b/clusters/shop
currentMasterVersion: 1.35.1-gke.1000
masterAuth: {clusterCaCertificate: ZmFrZQ==}
legacyAbac: {}
shieldedNodes: {enabled: true}
ipAllocationPolicy: {useIpAliases: true}
networkConfig:
  network: projects/example-dev/global/networks/shop
  subnetwork: projects/example-dev/regions/europe-west1/subnetworks/shop
`

// describedPool is an item of nodePools, with more fields for the node pool and for its config.
func describedPool(name, fields, config string) string {
	return fmt.Sprintf("- {name: %s, status: RUNNING, locations: [europe-west1-b], %s config: {machineType: e2-medium, serviceAccount: default, %s}}\n", name, fields, config)
}

// TestImportChangesNothing imports descriptions with settings that are empty, missing or secret, and plans each.
func TestImportChangesNothing(t *testing.T) {
	t.Parallel()
	Need(t, nil)
	const (
		legacy       = "disable-legacy-endpoints: 'true'"
		provisioning = "autoscaling: {enableNodeAutoprovisioning: true, resourceLimits: [{resourceType: cpu, maximum: '8'}, {resourceType: memory, maximum: '32'}], "
	)
	for name, test := range map[string]struct {
		description  string
		want, unwant []string // in the profile and its Terraform
	}{
		"empty authorized networks": {
			"privateClusterConfig: {enablePrivateNodes: true, enablePrivateEndpoint: true}\nmasterAuthorizedNetworksConfig: {enabled: true}\n",
			[]string{"master_authorized_networks_config {"}, []string{"private-endpoint-needs-authorized-networks"},
		},
		"empty authorized networks at a public endpoint": {
			"masterAuthorizedNetworksConfig: {enabled: true}\n", []string{"master_authorized_networks_config {"}, []string{"public-endpoint-open"},
		},
		"missing fields that have a default": {
			provisioning + "autoprovisioningNodePoolDefaults: {serviceAccount: nodes@example-dev.iam.gserviceaccount.com}}\nnodePools:\n" +
				describedPool("surge", "upgradeSettings: {maxSurge: 3},", "") + describedPool("windows", "", "windowsNodeConfig: {}"),
			[]string{"# GKE has no value for disk_type", "auto_provisioning_defaults[0].disk_type"}, []string{"defaults[0].service_account"},
		},
		"a value that the provider refuses": {
			"nodePools:\n" + describedPool("web", "", "linuxNodeConfig: {cgroupMode: CGROUP_MODE_V3, sysctls: {net.core.somaxconn: '4096'}}"),
			[]string{"linux_node_config[0].cgroup_mode"}, nil,
		},
		"doubtful metadata": {
			"nodePools:\n" + describedPool("mixed", "", "metadata: {"+legacy+", team: web, shutdown-script: SECRET, ca: '-----BEGIN SECRET'}") +
				describedPool("default", "", "metadata: {"+legacy+", ssh-keys: SECRET}") +
				describedPool("alone", "", "metadata: {user-data: SECRET}") +
				describedPool("odd", "", "metadata: {"+legacy+", a.0.key: SECRET}"),
			[]string{
				"team: web", "# The metadata entry shutdown-script may hold a secret",
				`node_config[0].metadata["shutdown-script"]`, `node_config[0].metadata["ca"]`, `node_config[0].metadata["ssh-keys"]`,
			}, []string{"SECRET"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			description := []byte(smallDescription + test.description)
			result := imported(t, "describe.yaml", description)
			_, files := Generate(t, string(result.Profile))
			all := fmt.Sprint(string(result.Profile), string(files["cluster.tf"]), string(files["node_pools.tf"]), result.NotCarried, result.Pitfalls)
			for _, text := range test.want {
				if !strings.Contains(all, text) {
					t.Errorf("the output lacks %q", text)
				}
			}
			for _, text := range test.unwant {
				if strings.Contains(all, text) {
					t.Errorf("the output has %q", text)
				}
			}
			live, err := readRecording(description)
			must(t, err)
			s := NewServer(t)
			s.ServeRecorded(description)
			planImport(t, s, live.Cluster, result)
		})
	}
}
