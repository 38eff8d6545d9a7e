package generator

import (
	"strings"
	"testing"
)

func TestBetaProvider(t *testing.T) {
	const (
		beta       = "terraform: {beta: true}\n"
		betaModule = "terraform: {beta: true, layout: module}\n"
		onBeta     = "provider = google-beta"
		onGoogle   = `"hashicorp/google"`
	)
	checkOutput(t, []outputCase{
		{fourLines + beta, "cluster.tf", onBeta, ""},
		{fourLines + beta, poolsFile, onBeta, ""},
		{fourLines + beta, "network.tf", "resource", onBeta},
		{fourLines + beta, "versions.tf", `provider "google-beta" { project = "example-dev" region = "europe-west1" }`, ""},
		{fourLines + beta + "pools: {a: {beta: false}}", poolsFile, "resource", onBeta},
		{fourLines + "pools: {a: {beta: true}}", "versions.tf", `"hashicorp/google-beta"`, ""},
		{fourLines + "pools: {a: {beta: true}}", "cluster.tf", "resource", onBeta},
		{fourLines + betaModule, "versions.tf", onGoogle, `provider "`},
		{adoptedPool + betaModule + "pools: {a: {}}", poolsFile, onBeta, ""},
		{adoptedPool + betaModule + "pools: {a: {}}", "versions.tf", `"hashicorp/google-beta"`, onGoogle},
		{adoptedPool + betaModule + "pools: {a: {beta: false}}", "versions.tf", onGoogle, ""},
		{fourLines + beta + "lifecycle: {ignore_changes: [protect_config.0.workload_config]}", "cluster.tf", "protect_config[0].workload_config", ""},
		{fourLines + "pools: {a: {beta: true, lifecycle: {ignore_changes: [node_config.beta_only]}}}", poolsFile, "node_config[0].beta_only", ""},
	})
	for lines, want := range map[string]string{
		beta + "pools: {a: {beta: false, lifecycle: {ignore_changes: [beta_only]}}}": "no argument beta_only",
		beta + "lifecycle: {ignore_changes: [resource_labels.team]}":                 "no argument team",
		"terraform: {beta: true, providers: {google-beta: hashicorp/google-beta}}":   "gkeform writes the requirement",
	} {
		if _, err := fromText(fourLines + lines); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %v", lines, want, err)
		}
	}
}
