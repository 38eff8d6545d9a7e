package lab

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
)

// plainCluster has no private_cluster_config, so the provider leaves that block empty in the plan of a replacement.
const plainCluster = `
resource "google_project_service" "own" {
  for_each           = toset(["compute", "container", "iam"])
  project            = "example-dev"
  service            = "${each.key}.googleapis.com"
  disable_on_destroy = false
}

resource "google_compute_network" "main" {
  name                    = "main"
  project                 = "example-dev"
  auto_create_subnetworks = false
  depends_on              = [google_project_service.own]
}

resource "google_compute_subnetwork" "gke" {
  name          = "gke"
  project       = "example-dev"
  region        = "europe-west1"
  network       = google_compute_network.main.id
  ip_cidr_range = "10.0.0.0/20"
}

resource "google_service_account" "nodes" {
  account_id = "own-nodes"
  project    = "example-dev"
  depends_on = [google_project_service.own]
}
-- cluster --
resource "google_container_cluster" "main" {
  name                     = "shop"
  project                  = "example-dev"
  location                 = "europe-west1-b"
  description              = "first"
  network                  = google_compute_network.main.id
  subnetwork               = google_compute_subnetwork.gke.id
  initial_node_count       = 1
  remove_default_node_pool = true

  node_config {
    service_account = google_service_account.nodes.email
  }
}

resource "google_container_node_pool" "web" {
  name       = "web"
  project    = "example-dev"
  location   = "europe-west1-b"
  cluster    = google_container_cluster.main.name
  node_count = 1

  node_config {
    service_account = google_service_account.nodes.email
  }
}
`

const readsOfTheModule = `
output "name" { value = module.shop.cluster.name }
output "certificate" { value = module.shop.cluster.master_auth[0].cluster_ca_certificate }
output "pool" { value = module.shop.node_pools["web"].name }
output "host" { value = module.shop.host }
output "endpoint" { value = module.shop.endpoint }
`

const afterApply = "(known after apply)"

// plannedOutputs plans with no refresh, allows no warning, and returns the value of each output, or afterApply.
func plannedOutputs(t *testing.T, w *Workspace) map[string]any {
	t.Helper()
	var out bytes.Buffer
	file := t.TempDir() + "/tfplan"
	_, err := w.cli.PlanJSON(t.Context(), &out, tfexec.Refresh(false), tfexec.Out(file))
	w.cli.SetStdout(nil)
	for line := range strings.Lines(out.String()) {
		if strings.Contains(line, `"type":"diagnostic"`) {
			t.Error(line)
		}
	}
	must(t, err)
	plan, err := w.cli.ShowPlanFile(t.Context(), file)
	must(t, err)
	values := map[string]any{}
	for name, change := range plan.OutputChanges {
		values[name] = change.After
		if change.AfterUnknown == true {
			values[name] = afterApply
		}
	}
	return values
}

func TestOutputsOfAnAdoptedCluster(t *testing.T) {
	t.Parallel()
	Need(t, nil)
	for _, engine := range []Engine{OpenTofu, Terraform} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			own, cluster, _ := strings.Cut(plainCluster, "-- cluster --")
			root := Files{"own.tf": []byte(own), "old.tf": []byte(cluster)}
			w := NewServer(t).Open(engine, root)
			_, err := w.TryApply()
			must(t, err)

			r := imported(t, "terraform.tfstate", w.State())
			edited := strings.Replace(string(r.Profile), "description: first", "description: second", 1)
			if edited == string(r.Profile) {
				t.Fatal("the profile has no description to change")
			}
			delete(root, "old.tf")
			root["reads.tf"] = []byte(readsOfTheModule)
			maps.Copy(root, movedIn(t, r, string(r.Profile)))
			w.Reopen(root)
			got := plannedOutputs(t, w)
			endpoint, _ := got["endpoint"].(string)
			if got["name"] != "shop" || got["pool"] != "web" || got["certificate"] == nil || got["host"] != "https://"+endpoint {
				t.Errorf("the outputs are %v", got)
			}

			maps.Copy(root, movedIn(t, r, edited))
			w.Replace(root)
			if got = plannedOutputs(t, w); got["host"] != afterApply { // a new description replaces the cluster
				t.Errorf("after the edit, the outputs are %v", got)
			}

			root["control.tf"] = []byte(`output "control" { value = module.shop.cluster.private_cluster_config[0].public_endpoint }`)
			w.Replace(root)
			if _, err = w.cli.Plan(t.Context(), tfexec.Refresh(false)); err == nil || !strings.Contains(err.Error(), "Invalid index") {
				t.Errorf("the block is not empty in this plan, so the test shows nothing: %v", err)
			}
		})
	}
}

// TestOutputsSurviveEmptyBlocks empties each block that an output reads in the state of a new cluster, and keeps the plan from filling it again.
func TestOutputsSurviveEmptyBlocks(t *testing.T) {
	t.Parallel()
	Need(t, nil)
	const blocks = "private_cluster_config, control_plane_endpoints_config, master_auth, workload_identity_config"
	generate := func(access string) Files {
		_, files := Generate(t, "{name: shop, project: example-dev, location: europe-west1, mode: autopilot, "+
			"lifecycle: {ignore_changes: ["+blocks+"]}, control_plane: "+access+"}")
		return files
	}
	w := NewServer(t).Open(AnyEngine(), generate("{access: dns}"))
	_, err := w.TryApply()
	must(t, err)
	var state map[string]any
	must(t, json.Unmarshal(w.State(), &state))
	for _, item := range state["resources"].([]any) {
		if resource := item.(map[string]any); resource["type"] == "google_container_cluster" {
			instance := resource["instances"].([]any)[0].(map[string]any)
			for block := range strings.SplitSeq(blocks, ", ") {
				instance["attributes"].(map[string]any)[block] = []any{}
			}
			delete(instance, "sensitive_attributes")
		}
	}
	emptied, err := json.Marshal(state)
	must(t, err)
	for _, access := range []string{"{access: dns}", "{access: private}", "{access: public, authorized_networks: [203.0.113.0/24]}"} {
		files := generate(access)
		files["terraform.tfstate"] = emptied
		w.Replace(files)
		if got := plannedOutputs(t, w); got["region"] != "europe-west1" || got["master_version"] == nil {
			t.Errorf("%s: the outputs are %v", access, got)
		}
	}
}
