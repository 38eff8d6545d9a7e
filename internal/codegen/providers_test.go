package codegen

import (
	"strings"
	"testing"

	"github.com/gkeform/gkeform/profiles"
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

func TestChildModuleAllowsBothMajorVersions(t *testing.T) {
	for lines, want := range map[string]string{
		asModule:                                   ">= 7.33.0, < 9.0.0",
		asModule + "environments: {dev: {}}":       ">= 7.33.0, < 9.0.0",
		"terraform: {layout: module, provider: 7}": ">= 7.33.0, < 8.0.0",
		"terraform: {layout: module, provider: 7}\nenvironments: {dev: {}}": ">= 7.33.0, < 8.0.0",
		"terraform: {layout: module, provider: 8}":                          ">= 8.0.0, < 9.0.0",
		"terraform: {layout: root}":                                         ">= 7.33.0, < 8.0.0",
	} {
		p, err := profiles.Parse("p.yaml", []byte(fourLines+lines))
		if err != nil {
			t.Fatal(err)
		}
		resolved, err := p.Resolved()
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{fourLines + lines, string(resolved)} {
			var all string
			for _, f := range built(t, text).Files {
				all += string(f.Content)
			}
			if !strings.Contains(all, want) {
				t.Errorf("%s\ndoes not allow %s", text, want)
			}
		}
	}
}
