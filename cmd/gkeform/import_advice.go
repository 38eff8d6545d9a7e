package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/project"
	"github.com/gkeform/gkeform/internal/text/diag"
)

// This file advises a user who must edit the root module by hand, because import could read only the state.

// outputFor gives the generated module's expression for an attribute of a cluster, or for an output of terraform-google-kubernetes-engine.
var outputFor = map[string]string{
	"name": "cluster_name", "id": "cluster_id", "cluster_id": "cluster_id", "location": "location", "endpoint": "endpoint",
	"master_version": "master_version", "region": "region", "zones": "zones", "service_account": "node_service_account",
	"ca_certificate": "cluster.master_auth[0].cluster_ca_certificate", "identity_namespace": "workload_pool",
}

// adviseOnEdits says what to edit by hand where only the state was read.
func (a *app) adviseOnEdits(c movedCluster, root project.Root) {
	var blocks, uses []string
	for _, address := range c.Move.Delete {
		if at, found := root.Declares(address); found {
			address += fmt.Sprintf(" (%s, lines %d to %d)", at.Filename, at.Start.Line, at.End.Line)
		} else if strings.Count(address, ".") > 1 {
			address += " (in your copy of the module)"
		}
		blocks = append(blocks, address)
	}
	for _, use := range root.Uses(c.Move.Delete) {
		instead := "module." + c.Folder
		output, _, _ := strings.Cut(outputFor[use.Attribute], ".")
		switch {
		case use.Attribute == "":
		case strings.HasPrefix(use.Address, "google_container_node_pool."):
			instead += ".node_pools[NAME]." + use.Attribute
		case slices.Contains(c.Move.Outputs, output):
			instead += "." + outputFor[use.Attribute]
		case strings.HasPrefix(use.Address, "module."):
			instead = "the expression of that output, with " + instead + ".cluster in place of the cluster"
		default:
			instead += ".cluster." + use.Attribute
		}
		uses = append(uses, fmt.Sprintf("%s:%d: for %s, use %s", use.At.Filename, use.At.Start.Line, strings.TrimSuffix(use.Address+"."+use.Attribute, "."), instead))
	}
	a.section(deleteTitle, blocks)
	a.section(changeTitle, uses)
}

// warnOfUnseenTerraform says what an import from the state alone cannot know. If the folder lacks a block that the state has,
// the right root module would never load the moved blocks.
func (a *app) warnOfUnseenTerraform(c movedCluster, root project.Root) {
	warning, unseen := style(a.stderr).As(diag.Warning, "warning"), c.Move.Root.Unseen
	fmt.Fprintf(a.stderr, "%s: only the state was read, because %s\n"+
		"  The profile has this state's values in place of your expressions, and lacks lifecycle, depends_on, timeouts and pinned node pool versions.\n"+
		"  It is wrong for any other workspace or variable file.\n  fix: %s\n", warning, diag.Printable(unseen.Message), diag.Printable(unseen.Fix))
	absent := slices.DeleteFunc(slices.Clone(c.Move.Root.Blocks), func(block string) bool {
		_, declared := root.Declares(block)
		return declared
	})
	if len(absent) > 0 {
		fmt.Fprintf(a.stderr, "%s: the state has %s, which no .tf file in %s declares, so that may not be this state's root\n"+
			"  fix: delete nothing until %s and its module are in the root that made the cluster; without them, the plan there destroys it\n",
			warning, diag.Printable(absent[0]), diag.Printable(filepath.Dir(c.caller)), diag.Printable(filepath.Base(c.caller)))
	}
}
