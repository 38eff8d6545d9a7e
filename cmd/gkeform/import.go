package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gkeform/gkeform/internal/adopt"
	"github.com/gkeform/gkeform/internal/project"
	"github.com/gkeform/gkeform/internal/text/diag"
	"github.com/gkeform/gkeform/internal/text/textfile"
)

func (a *app) importCommand() *cobra.Command {
	var (
		options adopt.Options
		out     string
		force   bool
	)
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Adopt an existing cluster without changing it",
		Long: `Write a profile and its Terraform for a cluster that exists.

FILE, or - for standard input, holds one of these:

  - A Terraform state, or the output of show -json. Each cluster gets a module in DIR,
    which is your root, and a file there with its module and moved blocks.
  - The output of gcloud container clusters describe or list, as YAML or JSON. A list
    gets a folder for each cluster.
  - gcloud commands that create a cluster and its pools. They are never run, and give a
    profile for a new cluster.`,
		Example: `  terraform state pull | gkeform import -
  gcloud container clusters describe shop --location europe-west1 | gkeform import - -o shop
  gcloud container clusters list --format json | gkeform import - -o clusters
  gkeform import create-cluster.sh -o shop --project example-dev`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return usageError(cmd, errors.New("name one file, or - for standard input"))
			}
			if out == "" || out == project.Stdin {
				return usageError(cmd, errors.New("--out takes a folder"))
			}
			root := project.ReadRoot(out, adopt.CallerHeading)
			options.Taken, options.Generated = root.Takes, root.Generates
			results, err := a.readClusters(project.Target{Path: args[0]}, options)
			if err != nil {
				return err
			}
			return a.writeClusters(results, root, out, force)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&out, "out", "o", ".", "write into `DIR`")
	flags.StringVar(&options.Project, "project", "", "the project's `ID`, where the input lacks it")
	flags.StringVar(&options.Location, "location", "", "the `REGION` or zone, where the input lacks it")
	flags.BoolVar(&force, "force", false, "overwrite a profile or hand-edited files, keeping backups")
	cobra.CheckErr(cmd.MarkFlagDirname("out"))
	return cmd
}

func (a *app) readClusters(input project.Target, options adopt.Options) ([]adopt.Result, error) {
	var data []byte
	var err error
	if input.Path == project.Stdin {
		data, err = textfile.Read(a.stdin, adopt.MaxBytes)
	} else {
		data, err = textfile.ReadFile(input.Path, adopt.MaxBytes)
	}
	if err != nil {
		return nil, err
	}
	saveMemoryFor(data)
	return adopt.Read(input.Name(), data, options)
}

// writeClusters writes every cluster, or none if one of them meets a user's file.
func (a *app) writeClusters(results []adopt.Result, root project.Root, out string, force bool) error {
	var described []string
	for _, result := range results {
		if result.Adopted && result.Move == nil {
			described = append(described, result.Name)
		}
	}
	if len(described) > 0 {
		if err := project.Manages(out, described).Err(); err != nil {
			return err
		}
	}
	list := make([]*project.Target, len(results))
	for i, result := range results {
		list[i] = project.Imported(filepath.Join(out, result.Folder), result.Profile, force)
	}
	if err := a.rehearse(list, project.Options{Force: force}, nil); err != nil {
		return err
	}
	for written := range project.WriteAll(list, project.Options{Force: force}) {
		result := results[0]
		results = results[1:]
		if err := a.reportWritten(written); err != nil {
			return err
		}
		if result.Move == nil {
			a.reportImport(result, written.Dir)
		} else if err := a.finishMove(result, root, written.Dir); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) section(title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(a.stdout, "\n%s\n", style(a.stdout).Bold(title))
	}
	for _, line := range lines {
		fmt.Fprintf(a.stdout, "  - %s\n", diag.Printable(line))
	}
}

func (a *app) reportProfile(result adopt.Result) {
	a.section("Not carried into the profile:", result.NotCarried)
	a.section("Good to know:", result.Notices)
	a.section("Pitfalls, now under accept; gkeform explain ID says how to mend each:", result.Pitfalls)
}

func (a *app) reportImport(result adopt.Result, dir string) {
	a.reportProfile(result)
	next := "A command does not show what a live cluster is like, so this profile makes a NEW cluster.\n" +
		"To adopt an existing one, import the output of gcloud container clusters describe."
	if result.Adopted {
		next = "Next, run init and plan in " + shownPath(dir, ".") + ". Apply only if the plan imports, and adds and destroys nothing.\n" +
			"If Terraform manages this cluster already, import its state instead."
	}
	fmt.Fprintf(a.stdout, "\n%s\n\n", next)
}
