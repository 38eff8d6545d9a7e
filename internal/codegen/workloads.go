package codegen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/terraform/tf"
)

// forWorkloads makes grants that follow the cluster: the project's identity pool exists only once a cluster uses it.
func (r *root) forWorkloads() requirements {
	if len(r.WorkloadIdentity) == 0 {
		return requirements{}
	}
	var grants []grant
	apis := []api{projectsAPI, iamAPI, "iamcredentials"}
	for _, account := range slices.Sorted(maps.Keys(r.WorkloadIdentity)) {
		w := r.WorkloadIdentity[account]
		namespace, name, _ := strings.Cut(account, "/")
		after := tf.Expr("depends_on", tf.List{clusterRef}).Avoids("wi-binding-before-cluster", "The identity pool comes with the cluster")
		principal := member{tf.Join{
			tf.String("principal://iam.googleapis.com/projects/"), projectRef.Get("number"),
			tf.String(fmt.Sprintf("/locations/global/workloadIdentityPools/%s/subject/ns/%s/sa/%s", r.workloadPool(), namespace, name)),
		}, projectRef}
		for _, role := range slices.Sorted(slices.Values(w.Roles)) {
			grants = append(grants, newGrant(label("workload", account, role), onProject(cmp.Or(w.Project, r.Project)), role, principal, after))
		}
		for _, bucket := range slices.Sorted(maps.Keys(w.Buckets)) {
			role := w.Buckets[bucket]
			grants = append(grants, newGrant(label("workload", account, bucket, role), scope{"storage_bucket", bucket}, role, principal, after))
		}
		for _, secret := range slices.Sorted(slices.Values(w.Secrets)) {
			if !strings.HasPrefix(secret, "projects/") {
				secret = "projects/" + cmp.Or(w.Project, r.Project) + "/secrets/" + shortName(secret)
			}
			apis = append(apis, secretsAPI)
			grants = append(grants, newGrant(label("workload", account, secret), scope{"secret_manager_secret", secret},
				"roles/secretmanager.secretAccessor", principal, after))
		}
		if w.ServiceAccount != "" {
			grants = append(grants, newGrant(label("workload", account), scope{"service_account", w.ServiceAccount},
				"roles/iam.workloadIdentityUser", member{value: tf.String(fmt.Sprintf("serviceAccount:%s[%s]", r.workloadPool(), account))}, after))
		}
	}
	for i := range grants {
		grants[i].followsCluster = true
	}
	return requirements{addition: true, apis: apis, grants: grants}
}

// accountProject returns the project in an account's address, or the API's wildcard if it shows none.
func accountProject(address string) string {
	_, domain, _ := strings.Cut(address, "@")
	if project, ok := strings.CutSuffix(domain, ".iam.gserviceaccount.com"); ok && !strings.Contains(project, ".") {
		return project
	}
	return "-"
}
