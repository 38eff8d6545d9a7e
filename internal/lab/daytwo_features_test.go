package lab

import "testing"

const featuresOn = `
addons: [backup, cost_allocation, filestore, gateway, gcs_fuse, secret_manager]
security: {binary_authorization: true}
workload_identity:
  shop/web: {roles: [roles/pubsub.publisher], service_account: shop-web@example-dev.iam.gserviceaccount.com}
`

// The key's grant is built from the project's number, which a new API must not make unknown.
func TestDayTwoFeatures(t *testing.T) {
	t.Parallel()
	base := "name: shop\nproject: example-dev\nlocation: europe-west1\nmode: standard\n" + key + "first}\n"
	const nodes = "nodes:\n  service_account: nodes@example-dev.iam.gserviceaccount.com\n"
	off := base + nodes + "upgrades: {window: '03:00'}\n"
	walk(t, off, base+nodes+"  registries: [example-images, projects/example-dev/locations/europe/repositories/apps]"+featuresOn+`
autoscaling: {vertical_pods: true, auto_provisioning: {max_cpu: 64, max_memory_gb: 256}}
upgrades:
  window: '03:00'
  notifications: gke-notices
  exclusions: {sale: {start: 2027-11-20, end: 2027-12-05}}
pools:
  general: {upgrade: blue_green, tags: [web], resource_labels: {team: web}}
`, off)
}

func TestDayTwoFeaturesWide(t *testing.T) {
	if !wide() {
		t.Skip("runs in make lab")
	}
	t.Parallel()
	t.Run("autopilot", func(t *testing.T) {
		t.Parallel()
		base := existingAccount + "mode: autopilot\n" + key + "first}\n"
		walk(t, base, base+featuresOn+"upgrades: {notifications: gke-notices}\n", base)
	})
	t.Run("standard", func(t *testing.T) {
		t.Parallel()
		base := existingAccount + "mode: standard\n"
		walk(t, base, base+`
fleet: example-fleet
network: {flow_logs: true, more_pods_ranges: {more: 10.64.0.0/16}, l4_subsetting: true, cloud_dns: cluster}
logging: {components: [system, apiserver]}
monitoring: {components: [system, apiserver]}
security: {binary_authorization: true, rbac_group: gke-security-groups@example.com, anonymous_access: limited, insecure_rbac_bindings: false}
pools:
  general: {image_streaming: true, respect_pdbs: true, upgrade: {max_surge: 2}}
`)
	})
}
