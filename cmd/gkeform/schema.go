package main

import (
	"github.com/spf13/cobra"

	"github.com/gkeform/gkeform/profiles"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a profile, for editors",
		Long: `Print the JSON Schema of a profile. For completion and checks in an editor that runs
the YAML language server, save it beside the profile, and start the profile with:

  # yaml-language-server: $schema=gkeform.schema.json

The schema judges shape only; gkeform validate also judges the values.`,
		Example:           `  gkeform schema > gkeform.schema.json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			_, err := a.stdout.Write(profiles.Schema())
			return err
		},
	}
}
