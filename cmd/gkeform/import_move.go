package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/adopt"
	"github.com/gkeform/gkeform/internal/project"
	"github.com/gkeform/gkeform/internal/project/workdir"
	"github.com/gkeform/gkeform/internal/text/diag"
)

// moveOptions are the flags of an import from a state.
type moveOptions struct{ write, dryRun, force bool }

// movedCluster is one cluster of a state, with the changes to its module and its caller.
type movedCluster struct {
	adopt.Result
	module project.Result
	// caller is the path of the file with the module call. The file that is there already, if any, is in oldCaller.
	caller    string
	oldCaller []byte
}

// moveClusters writes the modules, their callers and, if asked, the edits of the root module in dir: all of them or none.
func (a *app) moveClusters(results []adopt.Result, root project.Root, dir string, how moveOptions) error {
	change := results[0].Move.Root
	if refusal := cmp.Or(change.Unseen, change.Refusal); how.write && refusal != nil {
		refusal.Message = "--write cannot edit the root module: " + refusal.Message
		return diag.List{*refusal}
	}
	list, err := a.rehearseImport(results, dir, how.force)
	if err != nil {
		return err
	}
	var changes []workdir.Change
	clusters := make([]movedCluster, len(results))
	for i, result := range results {
		c := movedCluster{Result: result, module: list[i].Write(project.Options{Force: how.force, Preview: true}), caller: list[i].Dir + ".tf"}
		own, err := c.changes(how)
		if err != nil {
			return err
		}
		clusters[i], changes = c, append(changes, own...)
	}
	for _, f := range change.Files {
		if how.write {
			changes = append(changes, workdir.Edit(filepath.Base(f.Path), f.Old, f.New))
		}
	}
	if how.dryRun {
		a.printMove(clusters, changes, dir)
		return nil
	}
	if err := workdir.Together(dir, changes); err != nil {
		return err
	}
	return a.reportMove(clusters, root, how)
}

// changes returns those of the module and the caller, with paths from the root module.
func (c *movedCluster) changes(how moveOptions) (changes []workdir.Change, err error) {
	if c.module.Err != nil {
		return nil, c.module.Err
	}
	for _, change := range c.module.Plan.Changes {
		changes = append(changes, change.Below(c.Folder))
	}
	switch c.oldCaller, err = os.ReadFile(c.caller); {
	case errors.Is(err, fs.ErrNotExist):
		return append(changes, workdir.Edit(filepath.Base(c.caller), nil, c.Move.Caller)), nil
	case err == nil && how.write && !bytes.Equal(c.oldCaller, c.Move.Caller):
		return nil, fmt.Errorf("%s is from an earlier import, and differs from what this import writes; delete the file, and run the command again", c.caller)
	}
	return changes, err
}

// printMove prints the diff of the root module's own files and of each profile. The generated Terraform is only named.
func (a *app) printMove(clusters []movedCluster, changes []workdir.Change, dir string) {
	change := clusters[0].Move.Root
	var generated []string
	for _, c := range changes {
		path := shownPath(dir, c.Path)
		if strings.Contains(c.Path, "/") && filepath.Ext(c.Path) != ".yaml" {
			generated = append(generated, path)
			continue
		}
		for line := range strings.Lines(change.Mask(c.Patch(path))) {
			fmt.Fprintln(a.stdout, diag.Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
		}
	}
	a.section("Generated from the profile:", generated)
	for _, c := range clusters {
		a.reportCluster(c)
	}
	a.section("In the root module:", change.Notices)
	fmt.Fprintln(a.stdout, "\nNothing was written. To make these changes, run the command without --dry-run.")
}

func (a *app) reportMove(clusters []movedCluster, root project.Root, how moveOptions) error {
	change := clusters[0].Move.Root
	for _, c := range clusters {
		if err := a.reportWritten(c.module); err != nil {
			return err
		}
		if c.oldCaller == nil || bytes.Equal(c.oldCaller, c.Move.Caller) {
			fmt.Fprintf(a.stdout, "wrote %s\n", diag.Printable(c.caller))
		} else {
			fmt.Fprintf(a.stdout, "kept your %s, which differs; delete it and import again for a fresh one\n", diag.Printable(c.caller))
		}
		a.reportCluster(c)
		if change.Unseen != nil {
			a.adviseOnEdits(c, root)
		}
	}
	a.reportEdits(change, how.write)
	a.section("In the root module:", change.Notices)
	fmt.Fprintf(a.stdout, "\n%s\n\n", nextSteps(change.NeedsUpgrade))
	if change.Unseen != nil {
		a.warnOfUnseenTerraform(clusters[0], root)
	} else if refusal := change.Refusal; refusal != nil {
		refusal.Severity = diag.Warning
		a.advise(diag.List{*refusal})
	}
	return nil
}

func (a *app) reportCluster(c movedCluster) {
	a.reportProfile(c.Result)
	a.section("Made by the old module, and now declared in "+diag.Printable(c.caller)+":", c.Move.Kept)
	a.section("Forgotten, and not destroyed (this needs Terraform 1.7 or OpenTofu 1.11):", c.Move.Forgotten)
}

// reportEdits lists the blocks that go and the references that change.
func (a *app) reportEdits(change *adopt.RootChange, isWritten bool) {
	var blocks, uses []string
	for _, e := range change.Edits {
		if e.New == "" {
			blocks = append(blocks, fmt.Sprintf("%s (%s, lines %d to %d)", e.Old, e.Range.Filename, e.Range.Start.Line, e.Range.End.Line))
		} else {
			uses = append(uses, fmt.Sprintf("%s:%d: for %s, use %s", e.Range.Filename, e.Range.Start.Line, e.Old, change.Mask(e.New)))
		}
	}
	if !isWritten {
		a.section(deleteTitle, blocks)
		a.section(changeTitle, uses)
		if len(change.Files) > 0 && change.Refusal == nil {
			fmt.Fprintln(a.stdout, "\nTo have gkeform make these edits, run the command again with --write.")
		}
		return
	}
	a.section("Deleted these blocks:", blocks)
	for i := range uses {
		uses[i] = strings.Replace(strings.Replace(uses[i], ": for ", ": ", 1), ", use ", " is now ", 1)
	}
	a.section("Changed these references:", uses)
}

const (
	deleteTitle = "Delete these blocks:"
	changeTitle = "Change these references:"
)

func nextSteps(needsUpgrade bool) string {
	first := "terraform init"
	if needsUpgrade {
		first += " -upgrade (the lock file has a Google provider that is too old for the module)"
	}
	return "Then run " + first + " and terraform plan, for every workspace and variable file.\nApply only if the plan has 0 to add, 0 to change and 0 to destroy."
}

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
