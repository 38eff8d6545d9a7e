package codegen_test

import (
	"fmt"
	"testing"
)

// Each of these sections may be left out whatever the others say, except that CI needs remote state and a root.
func TestEveryMixOfOptionalSections(t *testing.T) {
	const remote, module = "state: acme-state", "layout: module"
	for i, environments := range []string{"", "environments: {dev: {project: acme-dev}}\n", repoEnvs} {
		for _, terraform := range []string{"", remote, module} {
			for _, ci := range []string{"", "github: acme/gke", "github: {repository: acme/gke, gate: manual}"} {
				text := fmt.Sprintf("%s%sterraform: {%s}\nci: {%s}\n", repoCluster, environments, terraform, ci)
				t.Run(fmt.Sprint(i, terraform, ci), func(t *testing.T) {
					files, err := scaffold(t, text)
					if refused := ci != "" && terraform != remote; refused != (err != nil) {
						t.Fatalf("the error is %v for:\n%s", err, text)
					}
					dir := "envs/dev/"
					if environments == "" {
						dir = ""
					}
					if err == nil && (files[dir+"cluster.tf"] == "" || (files[dir+"backend.tf"] != "") != (terraform == remote)) {
						t.Errorf("%q lacks its cluster, or has the wrong backend, for:\n%s", dir, text)
					}
				})
			}
		}
	}
}
