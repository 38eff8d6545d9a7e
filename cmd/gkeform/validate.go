package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gkeform/gkeform/generator"
	"github.com/gkeform/gkeform/internal/diag"
)

func (a *app) validateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate [PROFILE...]",
		Short: "Check a profile without writing anything",
		Long: `Check each profile as generate does, and write nothing.

PROFILE is a file, a folder that holds gkeform.yaml, or - for standard input; the
default is ./gkeform.yaml.`,
		Example: `  gkeform validate
  gkeform validate clusters/*.yaml --format json`,
		ValidArgsFunction: completeProfiles,
	}
	format := addEnumFlag(cmd, "format", "how to print problems", formatText, formatJSON)
	notes := cmd.Flags().Bool("notes", false, "also show notes, which never stop generate")
	addEnvFlag(cmd, "look for pitfalls only in the environment `NAME`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		all, err := chosenSources(cmd, args)
		if err != nil {
			return usageError(cmd, err)
		}
		return a.validate(all, *format, *notes)
	}
	return cmd
}

// findings returns what is wrong with one profile, notes included.
func (a *app) findings(s source) (diag.List, error) {
	profile, err := a.load(s)
	if problems, invalid := errors.AsType[diag.List](err); invalid {
		return problems, nil
	}
	if err != nil {
		return nil, err
	}
	return generator.Check(profile)
}

func (a *app) validate(all []source, format outputFormat, showNotes bool) error {
	var findings diag.List
	status := exitOK
	for s, result := range inOrder(all, a.findings) {
		stopping := result.value.AtLeast(diag.Warning)
		switch {
		case result.err != nil:
		case format == formatJSON:
			if findings = append(findings, result.value...); len(stopping) > 0 {
				result.err = errNo
			}
		case len(stopping) > 0:
			result.err = stopping
		default:
			a.reportValid(s, result.value, showNotes)
		}
		status = max(status, a.exit(result.err))
	}
	if format == formatJSON {
		if err := writeFindings(a.stdout, findings); err != nil {
			return err
		}
	}
	return reported(status)
}

func (a *app) reportValid(s source, notes diag.List, showNotes bool) {
	subject := s.name()
	if s.env != "" {
		subject = "The environment " + s.env + " of " + subject
	}
	fmt.Fprintf(a.stdout, "%s is valid.\n", diag.Printable(subject))
	if showNotes {
		notes.WriteText(a.stdout, style(a.stdout))
	} else if len(notes) > 0 {
		fmt.Fprintf(a.stderr, "It has %s; --notes shows them.\n", diag.Count(len(notes), "note"))
	}
}
