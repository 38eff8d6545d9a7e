package main

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/generator"
	"github.com/gkeform/gkeform/internal/change"
	"github.com/gkeform/gkeform/internal/diag"
	"github.com/gkeform/gkeform/internal/textfile"
	"github.com/gkeform/gkeform/internal/workdir"
)

const (
	maxDiffLines     = 200
	maxComparedBytes = 16 * textfile.MiB
)

type writeOptions struct {
	force bool   // overwrite hand edits, keeping backups
	check bool   // only say what would change
	only  string // the one sub-folder to keep to, if any
}

// write brings dir in line with files, and says what it did or why it did nothing.
func (a *app) write(dir string, files []generator.File, opts writeOptions) error {
	return a.writeFiles(dir, diskFiles(files), opts)
}

// writeFiles is write for callers that add files of their own.
func (a *app) writeFiles(dir string, files []workdir.File, opts writeOptions) error {
	result, err := opts.run(dir, files)
	if err != nil {
		return err
	}
	err = a.reportResult(dir, result, opts)
	if err != nil && !opts.check {
		a.nothingWritten()
	}
	return err
}

// writeResult is a plan and, if it was carried out, what it dropped to no effect.
type writeResult struct {
	*workdir.Plan
	dropped map[string][]change.Notice // by root module
}

func (o writeOptions) run(dir string, files []workdir.File) (writeResult, error) {
	if o.check {
		// A starter belongs to the user, who may have deleted it.
		files = slices.DeleteFunc(slices.Clone(files), func(f workdir.File) bool { return f.Starter })
		plan, err := workdir.Inspect(dir, files, workdir.Options{Force: o.force, Only: o.only})
		return writeResult{Plan: plan}, err
	}
	old := outdated(dir, files)
	plan, err := workdir.Write(dir, files, workdir.Options{Force: o.force, Only: o.only})
	if err != nil || len(plan.Conflicts) > 0 {
		return writeResult{Plan: plan}, err
	}
	return writeResult{plan, dropped(plan, old, files)}, nil
}

// outdated returns what is on disk of the Terraform files that differ from files.
// What cannot be read is left for the write to report.
func outdated(dir string, files []workdir.File) map[string][]byte {
	old := map[string][]byte{}
	for _, f := range files {
		if f.Starter || path.Ext(f.Path) != ".tf" {
			continue
		}
		name := filepath.Join(dir, filepath.FromSlash(f.Path))
		if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxComparedBytes {
			continue
		}
		if content, err := os.ReadFile(name); err == nil && !bytes.Equal(content, f.Content) {
			old[f.Path] = content
		}
	}
	return old
}

// dropped compares the files that a plan updated, one root module at a time.
func dropped(plan *workdir.Plan, old map[string][]byte, files []workdir.File) map[string][]change.Notice {
	before, after := map[string]map[string][]byte{}, map[string]map[string][]byte{}
	for _, f := range files {
		if old[f.Path] == nil || !slices.ContainsFunc(plan.Changes, func(c workdir.Change) bool { return c.Path == f.Path }) {
			continue
		}
		root := path.Dir(f.Path)
		if before[root] == nil {
			before[root], after[root] = map[string][]byte{}, map[string][]byte{}
		}
		before[root][f.Path], after[root][f.Path] = old[f.Path], f.Content
	}
	notices := map[string][]change.Notice{}
	for root := range before {
		notices[root] = change.Dropped(before[root], after[root])
	}
	return notices
}

func diskFiles(files []generator.File) []workdir.File {
	out := make([]workdir.File, len(files))
	for i, f := range files {
		out[i] = workdir.File{Path: f.Path, Content: f.Content, Starter: f.Starter}
	}
	return out
}

func (a *app) nothingWritten() { fmt.Fprintln(a.stderr, "Nothing was written.") }

func (a *app) reportResult(dir string, result writeResult, opts writeOptions) error {
	err := a.reportPlan(dir, result.Plan, opts)
	if opts.check || len(result.Conflicts) == 0 {
		a.reportLeftClusters(dir, result.Plan)
	}
	for _, root := range slices.Sorted(maps.Keys(result.dropped)) {
		for _, n := range result.dropped[root] {
			a.reportDropped(shownPath(dir, root), n)
		}
	}
	return err
}

// reportPlan describes a plan that was carried out, refused or only checked.
// It returns errNo if the folder is not now in line.
func (a *app) reportPlan(dir string, plan *workdir.Plan, opts writeOptions) error {
	for _, c := range plan.Conflicts {
		a.reportConflict(dir, c)
	}
	switch {
	case opts.check && len(plan.Changes) > 0:
		for _, c := range plan.Changes {
			verb := [...]string{workdir.Create: "create", workdir.Update: "update", workdir.Remove: "remove"}[c.Action]
			fmt.Fprintf(a.stdout, "would %s %s\n", verb, shownPath(dir, c.Path))
			if c.Action == workdir.Update {
				printDiff(a.stdout, dir, c)
			}
		}
		fmt.Fprintf(a.stderr, "%s is out of date. Run the same command without --check.\n", shownFolder(dir))
		return errNo
	case len(plan.Conflicts) > 0:
		return errNo
	case len(plan.Changes) == 0:
		fmt.Fprintf(a.stdout, "%s is up to date.\n", shownFolder(dir))
	}
	for _, c := range plan.Changes {
		verb := [...]string{workdir.Create: "created", workdir.Update: "updated", workdir.Remove: "removed"}[c.Action]
		backup := ""
		if c.Backup != "" {
			backup = fmt.Sprintf(" (your version is in %s)", shownPath(dir, c.Backup))
		}
		fmt.Fprintf(a.stdout, "%s %s%s\n", verb, shownPath(dir, c.Path), backup)
	}
	return nil
}

// reportLeftClusters warns of each cluster whose root module the plan removes.
func (a *app) reportLeftClusters(dir string, plan *workdir.Plan) {
	s := style(a.stderr)
	for _, c := range plan.Changes {
		if c.Action != workdir.Remove || path.Base(c.Path) != "cluster.tf" {
			continue
		}
		fmt.Fprintf(a.stderr, "%s %s: the profile no longer has a cluster in this folder; if it was applied, the cluster still exists\n"+
			"  fix: with the earlier profile and its files, destroy the cluster first; or move its state to its new folder before you apply there\n",
			s.Bold(shownPath(dir, c.Path)+":"), s.As(diag.Warning, "warning"))
	}
}

func (a *app) reportDropped(folder string, n change.Notice) {
	s, place := style(a.stderr), n.Address
	if folder != "." {
		place = folder + ": " + place
	}
	fmt.Fprintf(a.stderr, "%s %s: %s is no longer written, but keeps its last value: the live cluster will not change\n  fix: %s\n",
		s.Bold(place+":"), s.As(diag.Note, "note"), n.Path, n.Advice)
}

func (a *app) reportConflict(dir string, c workdir.Conflict) {
	var cause, fix string
	switch c.Reason {
	case workdir.Edited:
		cause = "edited by hand since it was generated"
		fix = "move the edit into the profile (`extra` takes any provider argument) or into a .tf file of your own"
	case workdir.Foreign:
		cause = "gkeform did not write this file, and needs its name"
		fix = "rename the file, or generate into another folder"
	case workdir.EditedStale:
		cause = "edited by hand, and no longer generated"
		fix = "delete the file, or delete its gkeform header to keep it as your own"
	}
	s := style(a.stderr)
	fmt.Fprintf(a.stderr, "%s %s: %s\n", s.Bold(shownPath(dir, c.Path)+":"), s.As(diag.Error, "error"), cause)
	printDiff(a.stderr, dir, c.Change)
	fmt.Fprintf(a.stderr, "  fix: %s; --force goes ahead and keeps a backup\n\n", fix)
}

func printDiff(w io.Writer, dir string, c workdir.Change) {
	s := style(w)
	lines := strings.Split(strings.TrimSuffix(c.Diff(shownPath(dir, c.Path)), "\n"), "\n")
	for _, line := range lines[:min(len(lines), maxDiffLines)] {
		switch line = diag.Printable(line); {
		case strings.HasPrefix(line, "-"):
			line = s.As(diag.Error, line)
		case strings.HasPrefix(line, "+"):
			line = s.As(diag.Note, line)
		}
		fmt.Fprintln(w, line)
	}
	if more := len(lines) - maxDiffLines; more > 0 {
		fmt.Fprintf(w, "... and %s\n", diag.Count(more, "more line"))
	}
}

func shownPath(dir, name string) string {
	return diag.Printable(filepath.Join(dir, filepath.FromSlash(name)))
}

func shownFolder(dir string) string {
	if filepath.Clean(dir) == "." {
		return "The Terraform"
	}
	return "The Terraform in " + shownPath(dir, ".")
}
