package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gkeform/gkeform/generator"
	"github.com/gkeform/gkeform/internal/textfile"
	"github.com/gkeform/gkeform/profiles"
)

const stdinArg = "-"

// source is a profile named on the command line.
type source struct {
	path     string // or stdinArg
	implicit bool   // the user named its folder, or nothing
	stream   bool   // standard input or a pipe: it has no folder and can be read only once
}

// sources resolves PROFILE arguments.
func sources(args []string) ([]source, error) {
	if len(args) == 0 {
		args = []string{"."}
	}
	all := make([]source, len(args))
	stdinTaken := false
	for i, arg := range args {
		switch arg {
		case "":
			return nil, errors.New("a profile's name is empty")
		case stdinArg:
			if stdinTaken {
				return nil, errors.New("standard input (-) can be read only once")
			}
			stdinTaken, all[i] = true, source{path: arg, stream: true}
			continue
		}
		info, err := os.Stat(arg)
		if err == nil && info.IsDir() {
			all[i] = source{path: filepath.Join(arg, profiles.FileName), implicit: true}
		} else {
			all[i] = source{path: arg, stream: err == nil && !info.Mode().IsRegular()}
		}
	}
	return all, nil
}

// name is what messages call the profile.
func (s source) name() string {
	if s.path == stdinArg {
		return "<stdin>"
	}
	return s.path
}

// build loads one profile and generates its files.
func (a *app) build(s source) ([]generator.File, error) {
	profile, err := a.load(s)
	if err != nil {
		return nil, err
	}
	return generator.Generate(profile)
}

func (a *app) load(s source) (*profiles.Profile, error) {
	if s.path == stdinArg {
		data, err := textfile.Read(a.stdin, profiles.MaxBytes)
		if err != nil {
			return nil, fmt.Errorf("cannot read standard input: %w", err)
		}
		return profiles.Parse(s.name(), data)
	}
	profile, err := profiles.Load(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, statErr := os.Stat(s.path); statErr != nil {
			return nil, s.missing()
		}
	}
	return profile, err
}

func (s source) missing() error {
	if !s.implicit {
		if _, err := profiles.FindPreset(s.path); err == nil {
			return fmt.Errorf("%s does not exist; to start from that preset, run `gkeform init --preset %[1]s`", s.path)
		}
		return fmt.Errorf("%s does not exist", s.path)
	}
	command := "gkeform init"
	if dir := filepath.Dir(s.path); dir != "." {
		command += " " + dir
	}
	return fmt.Errorf("%s does not exist; run `%s` to create it, or name another profile", s.path, command)
}

func completeProfiles(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return []cobra.Completion{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt
}
