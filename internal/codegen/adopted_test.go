package codegen

import (
	"slices"
	"strings"
	"testing"
)

func TestBootstrapOfAnAdoptedCluster(t *testing.T) {
	const profile = fourLines + `
adopted: {pools: [old]}
network: {name: main, subnet: gke, host_project: example-host, pods_range: pods, private_nodes: true}
control_plane: {access: dns}
encryption: {secrets_key: projects/example-dev/locations/europe-west1/keyRings/r/cryptoKeys/k}
terraform: {state: {bucket: example-tfstate}}
ci: {github: {repository: example-org/shop}}
accept: {pool-default-service-account: it is there}
`
	for account, onProject := range map[string]bool{"default": true, "gke-nodes@example-dev.iam.gserviceaccount.com": false} {
		files, err := fromText(profile + "pools: {old: {service_account: " + account + "}}\n")
		if err != nil {
			t.Fatal(err)
		}
		var apply string
		for _, f := range files {
			if f.Path == "bootstrap/apply.tf" {
				apply = strings.Join(strings.Fields(string(f.Content)), " ")
			}
		}
		for _, unwanted := range []string{"serviceAccounts/default", "serviceUsageAdmin", "cloudkms.admin", "projectIamAdmin", "networkAdmin"} {
			if strings.Contains(apply, unwanted) {
				t.Errorf("%s: the account that applies is given %s", account, unwanted)
			}
		}
		if got := strings.Contains(apply, `project = "example-dev" role = "roles/iam.serviceAccountUser"`); got != onProject {
			t.Errorf("%s: may act as every account of the project: %v, want %v", account, got, onProject)
		}
	}
}

func TestAdoptedPoolIsNotJudgedByTheDefaultMachine(t *testing.T) {
	adopted := fourLines + strings.Replace(adoptedCluster, "[]", "[old]", 1)
	if _, err := fromText(adopted + "pools: {old: {service_account: nodes@acme-dev.iam.gserviceaccount.com, local_ssds: 2}}\n"); err != nil {
		t.Error(err)
	}
	if _, err := fromText(adopted + "pools: {old: {service_account: nodes@acme-dev.iam.gserviceaccount.com, local_ssds: 2, machine: e2-standard-4}}\n"); err == nil {
		t.Error("local SSDs were accepted on a machine that has none")
	}
}

// The location may be a zone in one deployment and a region in another, and a region is no value for node_locations.
func TestANewPoolOfAnAdoptedClusterNamesNoReferredZone(t *testing.T) {
	files, err := fromText("name: shop\nproject: example-dev\nlocation: {ref: var.location, example: europe-west1-b}\nmode: standard\n" +
		"network: {name: main, subnet: gke, private_nodes: true}\ncontrol_plane: {access: dns}\nnodes: {service_account: create}\npools: {added: {}}\nadopted: {pools: []}\n")
	if err != nil {
		t.Fatal(err)
	}
	if _, terraform := checkedWithoutIgnores(t, files); strings.Contains(terraform, "node_locations = ") || !strings.Contains(terraform, `"added"`) {
		t.Errorf("got %s", terraform)
	}
}

func TestAnAdoptedQueuedPoolKeepsItsReservationAffinity(t *testing.T) {
	files, err := fromText(adoptedPool + "pools: {a: {machine: g2-standard-8, gpu: nvidia-l4, provisioning: queued}}\n")
	if err != nil {
		t.Fatal(err)
	}
	if found, terraform := checkedWithoutIgnores(t, files); slices.Contains(found, "provisioning-conflict") || !strings.Contains(terraform, "NO_RESERVATION") {
		t.Errorf("check finds %v in %s", found, terraform)
	}
}
