package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gkeform/gkeform/internal/diff"
	"github.com/gkeform/gkeform/internal/filetree"
	"github.com/gkeform/gkeform/internal/parallel"
	"github.com/gkeform/gkeform/internal/project"
	"github.com/gkeform/gkeform/internal/project/gitrev"
	"github.com/gkeform/gkeform/internal/text/diag"
)

const formatMarkdown outputFormat = "markdown"

type diffOptions struct {
	out, base string
	format    *outputFormat
	failOn    *diff.Verdict
}

func (a *app) diffCommand() *cobra.Command {
	var o diffOptions
	cmd := &cobra.Command{
		Use:   "diff [PROFILE...]",
		Short: "Say what regenerating would do to the live cluster",
		Long: `Compare what each profile gives with the files beside it, or with those at a git
revision, and say for each resource whether it is created, updated, has its nodes
rolled, is replaced or destroyed. The comparison covers each root module that uses
the generated files, with each of its variable files. It needs no credentials and
sees no state.

The exit status is 1 if anything is replaced or destroyed, or if the apply will fail.`,
		Example: `  gkeform diff
  gkeform diff --base origin/main --format markdown
  gkeform diff --base origin/main --fail-on unknown`,
		ValidArgsFunction: completeProfiles,
	}
	cmd.Flags().StringVarP(&o.out, "out", "o", "", "the `DIR` that holds the generated files (default: the profile's)")
	cmd.Flags().StringVar(&o.base, "base", "", "compare with the files at git revision `REV`")
	addEnvFlag(cmd, "keep to the environment `NAME`")
	o.format = addEnumFlag(cmd, "format", "how to print changes", formatText, formatJSON, formatMarkdown)
	o.failOn = addEnumFlag(cmd, "fail-on", "the mildest verdict that exits 1", diff.Fails, diff.Unknown)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		list, err := targets(cmd, args)
		if err == nil {
			err = project.Place(list, o.out)
		}
		if err == nil && cmd.Flags().Changed("base") && o.base == "" {
			err = errors.New("--base needs a revision")
		}
		if err != nil {
			return usageError(cmd, err)
		}
		return a.diff(cmd.Context(), list, o)
	}
	return cmd
}

// profileDiff is the report on one profile.
type profileDiff struct {
	diff.Report
	target *project.Target
	err    error
}

func (a *app) diff(ctx context.Context, list []*project.Target, o diffOptions) error {
	revisions, err := openRevisions(ctx, list, o.base)
	if err != nil {
		return err
	}
	status := exitOK
	var diffs []profileDiff
	for d := range parallel.InOrder(list, func(t *project.Target) profileDiff {
		report, err := t.Diff(revisions[t])
		return profileDiff{report, t, err}
	}) {
		if status = max(status, a.exit(d.err)); d.err != nil {
			continue
		}
		if d.IsFirst && (revisions[d.target] == nil || !slices.Contains(revisions[d.target].Deleted, "cluster.tf")) {
			fmt.Fprintf(a.stderr, "There are no generated files in %s to compare with, so everything counts as new.\n", shownPath(d.target.Dir, "."))
		}
		if slices.ContainsFunc(d.Changes, func(c diff.Change) bool { return c.Verdict.AtLeast(*o.failOn) }) {
			status = max(status, exitNo)
		}
		diffs = append(diffs, d)
	}
	if len(diffs) > 0 {
		if err := a.printDiffs(diffs, *o.format, len(list) > 1); err != nil {
			return err
		}
	}
	return reported(status)
}

// openRevisions opens the revision once for each repository. With no name, every target has none.
func openRevisions(ctx context.Context, list []*project.Target, name string) (map[*project.Target]*gitrev.Revision, error) {
	byTarget, byTop := map[*project.Target]*gitrev.Revision{}, map[string]*gitrev.Revision{}
	if name == "" {
		return byTarget, nil
	}
	for _, t := range list {
		top := filetree.WorkTree(filetree.Disk{}.Resolve(t.Dir))
		if byTop[top] == nil {
			var err error
			if byTop[top], err = gitrev.Open(ctx, t.Dir, name); err != nil {
				return nil, err
			}
		}
		byTarget[t] = byTop[top]
	}
	return byTarget, nil
}

func (a *app) printDiffs(diffs []profileDiff, format outputFormat, nameProfiles bool) error {
	if format == formatJSON {
		return writeDiffJSON(a.stdout, diffs, nameProfiles)
	}
	out := bufio.NewWriter(a.stdout) // it keeps the first error for Flush
	for i, d := range diffs {
		name := ""
		if nameProfiles {
			name = d.target.Name()
		}
		if i > 0 {
			fmt.Fprintln(out)
		}
		if format == formatMarkdown {
			diff.WriteMarkdown(out, name, d.Report)
			continue
		}
		if nameProfiles {
			fmt.Fprintln(out, style(a.stdout).Bold(diag.Printable(name)+":"))
		}
		diff.WriteText(out, style(a.stdout), d.Changes)
		for _, note := range d.Notes {
			fmt.Fprintln(out, diag.Printable(note))
		}
		fmt.Fprintf(out, "%s. %s\n", diff.Summary(d.Changes), diff.Caveat)
	}
	return out.Flush()
}

func writeDiffJSON(w io.Writer, diffs []profileDiff, nameProfiles bool) error {
	type change struct {
		Profile string `json:"profile,omitempty"`
		diff.Change
	}
	report := struct {
		Changes []change `json:"changes"`
		Notes   []string `json:"notes,omitempty"`
		Caveat  string   `json:"caveat"`
	}{Changes: []change{}, Caveat: diff.Caveat}
	for _, d := range diffs {
		for _, c := range d.Changes {
			entry := change{Change: c}
			if nameProfiles {
				entry.Profile = d.target.Name()
			}
			report.Changes = append(report.Changes, entry)
		}
		report.Notes = append(report.Notes, d.Notes...)
	}
	return writeJSON(w, report)
}
