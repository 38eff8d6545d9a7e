package project

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/gkeform/gkeform/internal/codegen"
	"github.com/gkeform/gkeform/internal/layout"
	"github.com/gkeform/gkeform/internal/terraform/stamp"
	"github.com/gkeform/gkeform/internal/workdir"
	"github.com/gkeform/gkeform/profiles"
)

// SchemaFile is the schema that a new folder holds for editors.
const SchemaFile = "gkeform.schema.json"

// releasedSchema is the SHA-256 of the schema that the first release wrote.
const releasedSchema = "117e487d822d0223711937a0e49e3c0dff87bf2cfc4b8e2cc40e82806f4fc46f"

// schemaStarter has the schema on one line, so that it takes no room in a review.
var schemaStarter = sync.OnceValue(func() workdir.File {
	var line bytes.Buffer
	_ = json.Compact(&line, profiles.Schema()) // a test holds it to be JSON
	return workdir.File{
		Path: SchemaFile, Starter: true, Optional: true,
		Content:  stamp.AddToStarter(`{"$comment":"` + stamp.StarterMark + `",` + line.String()[1:] + "\n"),
		Released: func(text string) bool { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) == releasedSchema },
	}
})

// withStarters adds the starters that only a new folder gets, to be kept up where they are, and tells each what the first release wrote.
func (t *Target) withStarters(p *profiles.Profile, files []workdir.File) ([]workdir.File, error) {
	if t.text != nil || t.holds(SchemaFile) {
		files = append(files, schemaStarter())
	}
	if t.text != nil || t.holds("README.md") || t.holds(".gitignore") {
		starters, err := codegen.Starters(p)
		if err != nil {
			return nil, err
		}
		for _, f := range starters {
			f.Optional = true
			files = append(files, f)
		}
	}
	for i, f := range files {
		if f.Starter && f.Released == nil {
			files[i].Released = func(text string) bool { return codegen.IsReleasedStarter(p, f.Path, text, t.appliedBranch()) }
		}
	}
	if github := p.CI.GitHub; github != nil && github.Install == "" {
		files = append(files, t.digests(p))
	}
	return files, nil
}

// mayLack reports whether a folder is up to date without the file: the user may delete a starter, unless another calls it.
func (t *Target) mayLack(f workdir.File) bool {
	isCalled := layout.IsApplier(f.Path) && t.holds(layout.ApplyWorkflow)
	return f.Starter && !isCalled
}

func (t *Target) holds(name string) bool {
	_, err := os.Lstat(filepath.Join(t.Dir, name))
	return err == nil
}

// appliedBranch returns the branch that bootstrap/ on disk trusts, or "".
func (t *Target) appliedBranch() string {
	content, _ := os.ReadFile(filepath.Join(t.Dir, layout.Bootstrap, "github.tf")) // it may well be missing
	if found := regexp.MustCompile(`'refs/heads/([^']+)'`).FindSubmatch(content); found != nil {
		return string(found[1])
	}
	return ""
}

// digests lets CI notice, with no gkeform, a profile that was edited and not generated again. It covers the profile's files inside the folder.
func (t *Target) digests(p *profiles.Profile) workdir.File {
	text := "# The profile that the Terraform was generated from, less carriage returns. " + stamp.StarterMark + "\n"
	for _, name := range p.Files() {
		if t.stream { // it cannot be read again
			break
		}
		content, err := os.ReadFile(name)
		if name == t.Path && t.text != nil {
			content, err = t.text, nil
		}
		dir, _ := filepath.Abs(t.Dir)
		file, _ := filepath.Abs(name)
		inside, _ := filepath.Rel(dir, file)
		if err == nil && filepath.IsLocal(inside) && !strings.ContainsAny(inside, "\r\n") {
			text += fmt.Sprintf("%x %s\n", sha256.Sum256(bytes.ReplaceAll(content, []byte("\r"), nil)), filepath.ToSlash(inside))
		}
	}
	return workdir.File{Path: layout.Digests, Content: stamp.AddToStarter(text), Starter: true}
}
