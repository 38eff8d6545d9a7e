package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gkeform/gkeform/internal/codegen/footprint"
	"github.com/gkeform/gkeform/internal/project"
	"github.com/gkeform/gkeform/internal/text/diag"
)

func (a *app) validateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate [PROFILE...]",
		Short: "Check a profile without writing anything",
		Long:  "Check each profile as generate does, and write nothing.\n\n" + profileHelp,
		Example: `  gkeform validate
  gkeform validate clusters/*.yaml --format json`,
		ValidArgsFunction: completeProfiles,
	}
	format := addEnumFlag(cmd, "format", "how to print problems", formatText, formatJSON)
	notes := cmd.Flags().Bool("notes", false, "also show notes, which never stop generate")
	addEnvFlag(cmd, "look for pitfalls only in the environment `NAME`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		all, err := targets(cmd, args)
		if err != nil {
			return usageError(cmd, err)
		}
		return a.validate(all, *format, *notes)
	}
	return cmd
}

// validateJSON is what validate --format json prints.
type validateJSON struct {
	Findings   diag.List       `json:"findings"`
	Footprints []footprintJSON `json:"footprints"`
	// SkippedChecks are those that need the value of a reference.
	SkippedChecks int `json:"skipped_checks,omitempty"`
}

type footprintJSON struct {
	Profile string `json:"profile"`
	footprint.Footprint
}

// add records a result, notes included. It returns errNo for an invalid profile.
func (v *validateJSON) add(r project.Result) error {
	if problems, invalid := errors.AsType[diag.List](r.Err); invalid {
		if r.Built.Problems != nil {
			problems = r.Built.Problems
		}
		v.Findings = append(v.Findings, problems...)
		return errNo
	}
	if r.Err != nil {
		return r.Err
	}
	v.Findings = append(v.Findings, r.Built.Problems...)
	v.SkippedChecks += r.Built.Skipped
	for _, f := range r.Built.Footprints {
		v.Footprints = append(v.Footprints, footprintJSON{r.Name(), f})
	}
	return nil
}

func (a *app) validate(list []*project.Target, format outputFormat, showNotes bool) error {
	report := validateJSON{Findings: diag.List{}, Footprints: []footprintJSON{}}
	status := exitOK
	for r := range project.Validate(list) {
		switch {
		case format == formatJSON:
			r.Err = report.add(r)
		case r.Err == nil:
			a.reportValid(r, showNotes)
		}
		status = max(status, a.exit(r.Err))
	}
	if format == formatJSON {
		if err := writeJSON(a.stdout, report); err != nil {
			return err
		}
	}
	return reported(status)
}

func (a *app) reportValid(r project.Result, showNotes bool) {
	subject, problems := r.Name(), r.Built.Problems
	if r.Env != "" {
		subject = "The environment " + r.Env + " of " + subject
	}
	fmt.Fprintf(a.stdout, "%s is valid.\n", diag.Printable(subject))
	if showNotes {
		problems.WriteText(a.stdout, style(a.stdout))
	} else {
		a.advise(problems)
	}
	a.printFootprints(".", r.Built.Footprints)
	a.printSkipped(r.Built.Skipped)
	if hidden := len(problems) - len(problems.Advice()); hidden > 0 && !showNotes {
		fmt.Fprintf(a.stderr, "It has %s; --notes shows them.\n", diag.Count(hidden, "note"))
	}
}
