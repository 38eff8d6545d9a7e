package main

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/gkeform/gkeform/generator"
	"github.com/gkeform/gkeform/internal/diag"
	"github.com/gkeform/gkeform/internal/workdir"
)

const maxDiffLines = 200

type writeOptions struct {
	force bool // overwrite hand edits, keeping backups
	check bool // only say what would change
}

// write brings dir in line with files, and says what it did or why it did nothing.
func (a *app) write(dir string, files []generator.File, opts writeOptions) error {
	return a.writeFiles(dir, diskFiles(files), opts)
}

// writeFiles is write for callers that add files of their own.
func (a *app) writeFiles(dir string, files []workdir.File, opts writeOptions) error {
	plan, err := opts.run(dir, files)
	if err != nil {
		return err
	}
	err = a.reportPlan(dir, plan, opts)
	if err != nil && !opts.check {
		a.nothingWritten()
	}
	return err
}

func (o writeOptions) run(dir string, files []workdir.File) (*workdir.Plan, error) {
	if o.check {
		return workdir.Inspect(dir, files, workdir.Options{Force: o.force})
	}
	return workdir.Write(dir, files, workdir.Options{Force: o.force})
}

func diskFiles(files []generator.File) []workdir.File {
	out := make([]workdir.File, len(files))
	for i, f := range files {
		out[i] = workdir.File{Path: f.Path, Content: f.Content, Starter: f.Starter}
	}
	return out
}

func (a *app) nothingWritten() { fmt.Fprintln(a.stderr, "Nothing was written.") }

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
