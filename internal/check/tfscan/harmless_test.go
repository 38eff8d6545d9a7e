package tfscan

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gkeform/gkeform/internal/check/pitfall"
	"github.com/gkeform/gkeform/internal/terraform/tfconfig"
	"github.com/gkeform/gkeform/internal/text/diag"
)

// drawTree returns callers that share a module, with values that give some of its instances findings that have edits.
func drawTree(random *rand.Rand) map[string]string {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	flag := func() string { return pick("true", "false") }
	files := map[string]string{"mod/main.tf": `variable "ip" {}
variable "private" {}
resource "google_container_cluster" "c" {
  enable_autopilot = true
  control_plane_endpoints_config {
    ip_endpoints_config { enabled = var.ip }
  }
  private_cluster_config {
    enable_private_endpoint = ` + pick("false", "var.private", "true") + `
    master_global_access_config { enabled = true }
  }
  master_authorized_networks_config {
    gcp_public_cidrs_access_enabled = true
  }
}
`}
	for i := range 1 + random.IntN(3) {
		root := fmt.Sprint("root", i)
		ip, repeat := flag(), ""
		switch random.IntN(3) {
		case 0:
			ip, repeat = "each.value", fmt.Sprintf("for_each = { a = %s, b = %s }", flag(), flag())
		case 1:
			ip = "var.ip"
			files[root+"/dev.tfvars"], files[root+"/prod.tfvars"] = "ip = "+flag(), "ip = "+flag()
		}
		files[root+"/main.tf"] = fmt.Sprintf("variable \"ip\" {}\nmodule \"gke\" {\n  source = \"../mod\"\n  %s\n  ip = %s\n  private = %s\n}\n", repeat, ip, flag())
	}
	files["grants/main.tf"] = drawGrants(random)
	return files
}

// drawGrants returns a cluster, and grants that it must wait for, that must wait for it, or both.
func drawGrants(random *rand.Rand) string {
	text := `resource "google_project_service" "gke" {
  service = "container.googleapis.com"
}
resource "google_container_cluster" "c" {
  enable_autopilot = true
  database_encryption {
    state    = "ENCRYPTED"
    key_name = "projects/p/locations/l/keyRings/r/cryptoKeys/k"
  }
}
`
	members := []string{`"serviceAccount:service-1@container-engine-robot.iam.gserviceaccount.com"`, `"serviceAccount:p.svc.id.goog[a/b]"`}
	for i := range 1 + random.IntN(4) {
		after := ""
		if i > 0 && random.IntN(2) == 0 {
			after = fmt.Sprintf("depends_on = [google_kms_crypto_key_iam_binding.g%d]", random.IntN(i))
		}
		chosen := [][]string{members[:1], members[1:], members}[random.IntN(3)]
		text += fmt.Sprintf(`resource "google_kms_crypto_key_iam_binding" "g%d" {
  crypto_key_id = "projects/p/locations/l/keyRings/r/cryptoKeys/k"
  role          = "roles/cloudkms.cryptoKeyEncrypterDecrypter"
  members       = [%s]
  %s
}
`, i, strings.Join(chosen, ", "), after)
	}
	return text
}

// settings returns what each cluster behind the callers evaluates to, by argument, and the arguments that have a finding.
func settings(t *testing.T, files map[string]string) (values map[string]string, found map[string]bool) {
	t.Helper()
	loader := tfconfig.NewLoader(tfconfig.Options{})
	values, found = map[string]string{}, map[string]bool{}
	for path := range files {
		dir := filepath.Dir(path)
		if !strings.HasPrefix(dir, "root") || filepath.Ext(path) == ".tf" && files[dir+"/dev.tfvars"] != "" {
			continue
		}
		cfg := loader.Load(dir)
		if filepath.Ext(path) == ".tfvars" {
			cfg = cfg.As(tfconfig.Variant{VarFiles: []string{path}})
		}
		for _, f := range pitfall.CheckEach(cfg).Findings {
			found[path+f.Address+f.Argument] = true
		}
		for _, cluster := range cfg.All("google_container_cluster") {
			for _, argument := range []string{
				"private_cluster_config.enable_private_endpoint", "private_cluster_config.master_global_access_config.enabled",
				"master_authorized_networks_config.gcp_public_cidrs_access_enabled",
			} {
				values[path+cluster.Address+argument] = cluster.Get(argument).Text()
			}
		}
	}
	return values, found
}

func TestFixDoesNoHarm(t *testing.T) {
	random, edited, spared := rand.New(rand.NewPCG(14, 1)), 0, 0
	for i := range 60 {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			files := drawTree(random)
			enter(t, files)
			before, found := settings(t, files)
			_, err := Find([]string{"."}, nil).Fix(Options{}, FixOptions{Floor: diag.Note})
			must(t, err)
			after, _ := settings(t, files)
			for key, was := range before {
				switch {
				case after[key] != was && !found[key]:
					t.Errorf("%s had no finding, and went from %q to %q in:\n%v", key, was, after[key], files)
				case after[key] != was:
					edited++
				case found[key]:
					spared++
				}
			}
			loader := tfconfig.NewLoader(tfconfig.Options{})
			grants := loader.Load("grants")
			for _, r := range grants.All(grants.Types()...) {
				if !r.DependsOn(r).No() {
					t.Errorf("%s waits for itself, or the file is broken", r.Address)
				}
			}
		})
	}
	if edited == 0 || spared == 0 {
		t.Errorf("%d values were edited and %d spared, so the draws prove nothing", edited, spared)
	}
}

func TestFixLeavesAReadOnlyFile(t *testing.T) {
	enter(t, map[string]string{"main.tf": api})
	must(t, os.Chmod("main.tf", 0o400))
	if r := fixAll(t)(); len(r.Remaining) != 1 || r.Remaining[0].Remedy != ReadOnly {
		t.Errorf("got %+v", r)
	}
	wantFile(t, "main.tf", api)
}
