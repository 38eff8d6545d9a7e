package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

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
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		all, err := sources(args)
		if err != nil {
			return usageError(cmd, err)
		}
		return a.validate(all, *format)
	}
	return cmd
}

func (a *app) validate(all []source, format outputFormat) error {
	var findings diag.List
	status := exitOK
	for s, result := range inOrder(all, a.build) {
		if problems, ok := errors.AsType[diag.List](result.err); ok && format == formatJSON {
			findings, result.err = append(findings, problems...), errNo
		}
		if result.err == nil && format == formatText {
			fmt.Fprintf(a.stdout, "%s is valid.\n", diag.Printable(s.name()))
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
